// The page's link with its visitor's settings. A release reaches them by a route, with no rerun unless one is needed.

import "./styles.js";
import { ask, sleep } from "./routes.js";

const [PATIENCE_MS, LOOK_MS] = [1000, 30];

/** @type {{serial: number, changes: Changes}[]} */
let releases = [];
let [serial, visitor, heard, lastInput] = [0, "", 0, 0];
/** @type {Mounting["setStateValue"]} */
let tell = () => {};

/** Have Streamlit draw the page again. A rerun cuts the last one short, so it lets a click's begin first. */
export async function rerun() {
  while (Date.now() - lastInput < PATIENCE_MS) await sleep(LOOK_MS);
  tell("rerun", Date.now());
}

/** @param {Changes} changes */
export function release(changes) {
  releases.push({ serial: ++serial, changes });
  send();
}

/**
 * Give the address of a route for a page's run, after the releases since, and `held` changes.
 * @type {(route: string, run: RunAddress, held?: Changes) => string}
 */
export const about = (route, run, held = {}) =>
  `${route}?${run.query}&changes=${encodeURIComponent(JSON.stringify({ ...since(run.heard), ...held }))}`;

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
  [tell, lastInput] = [setStateValue, 0];
  if (data.visitor !== visitor) releases = releases.filter((each) => each.serial > heard);
  ({ visitor, heard } = data);
  if (releases.some((each) => each.serial > heard)) send(true);
}

/** @param {Event} event */
function noteInput({ target }) {
  if (target instanceof Element && !target.closest(".sllc-stage, .sllc-panel, .sllc-upload")) lastInput = Date.now();
}
for (const type of ["pointerdown", "pointerup", "keydown"]) addEventListener(type, noteInput, { capture: true });

// Ahead of Streamlit's own listener, so that the rerun for Back or Forward knows to read the link.
addEventListener("popstate", () => tell("navigated", Date.now()), { capture: true });
