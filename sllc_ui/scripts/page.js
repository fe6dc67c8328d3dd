// The page's link with its visitor's settings. A release reaches them by a route, with no rerun unless one is needed.

import "./styles.js";
import { ask } from "./routes.js";

/** @type {{serial: number, changes: Changes}[]} */
let releases = [];
let [serial, visitor, heard] = [0, "", 0];
/** @type {Mounting["setStateValue"]} */
let tell = () => {};

/** Have Streamlit draw the page again. */
export const rerun = () => tell("rerun", Date.now());

/** @param {Changes} changes */
export function release(changes) {
  releases.push({ serial: ++serial, changes });
  send();
}

/**
 * Give the address of a route for a page's run, after the releases since.
 * @type {(route: string, run: RunAddress) => string}
 */
export const about = (route, run) =>
  `${route}?${run.query}&changes=${encodeURIComponent(JSON.stringify(since(run.heard)))}`;

/** @type {(last: number) => Changes} */
const since = (last) => Object.assign({}, ...releases.filter((each) => each.serial > last).map((each) => each.changes));

/** @param {boolean} isPageBehind */
async function send(isPageBehind = false) {
  const [sent, before] = [serial, location.href];
  const query = { visitor, serial: String(sent), changes: JSON.stringify(since(heard)) };
  // A server that has restarted does not know the visitor yet. Its first page then asks for this again.
  const taken = await ask("release", { query, isWanted: () => serial === sent && heard < sent }).catch(() => null);
  if (!taken) return;
  const embedding = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
  const search = `?${[taken.link, new URLSearchParams(embedding).toString()].filter(Boolean).join("&")}`;
  // A run that has written the link meanwhile knows more.
  if (location.href === before && search !== location.search) history.pushState({}, "", search);
  if (taken.rerun || isPageBehind) rerun();
}

/** @type {(data: {visitor: string, heard: number, run: number}, call: Mounting) => void} */
export function mount(data, { parentElement, setStateValue }) {
  parentElement.dataset.run = String(data.run);
  tell = setStateValue;
  if (data.visitor !== visitor) releases = releases.filter((each) => each.serial > heard);
  ({ visitor, heard } = data);
  if (releases.some((each) => each.serial > heard)) send(true);
}

/** Mark a step Back or Forward in its link, since the server cannot tell it from a link that lags. */
function markStep() {
  const marked = new URL(location.href);
  marked.searchParams.set("navigated", String(Date.now()));
  history.replaceState({}, "", marked);
}

// The mark must precede Streamlit's own `popstate` listener. Capturing does that, except in Chromium.
addEventListener("popstate", markStep, { capture: true });
window.navigation?.addEventListener("currententrychange", (step) => step.navigationType === "traverse" && markStep());
