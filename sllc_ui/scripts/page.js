// The page's link with its visitor's settings. A release reaches them by a route, with no rerun unless one is needed.

import "./styles.js";
import { ask } from "./routes.js";

/** @type {{serial: number, changes: Release}[]} */
let releases = [];
let [serial, visitor, heard] = [0, "", 0];
const NOT_SETTINGS = { navigated: undefined, embed: undefined, embed_options: undefined };
/** @type {Mounting["setStateValue"]} */
let tell = () => {};

/** Have Streamlit draw the page again. */
export const rerun = () => tell("rerun", Date.now());

/** @param {Release} changes */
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

/** @type {(last: number) => Release} */
export const since = (last) =>
  Object.assign({}, ...releases.filter((each) => each.serial > last).map((each) => each.changes));

/** @param {boolean} isPageBehind */
async function send(isPageBehind = false) {
  const [sent, before] = [serial, location.href];
  const query = { visitor, serial: String(sent), changes: JSON.stringify(since(heard)) };
  // A server that has restarted does not know the visitor yet. Its first page then asks for this again.
  const taken = await ask("release", { query, isWanted: () => serial === sent && heard < sent }).catch(() => null);
  if (!taken) return;
  const search = searchOf(taken.link);
  // A run that has written the link meanwhile knows more.
  if (location.href === before && search !== location.search) {
    // In the course, Back leads to the scene before.
    const [from, to] = [location.search, search].map((each) => new URLSearchParams(each).get("lesson"));
    history[to && to === from ? "replaceState" : "pushState"]({}, "", search);
  }
  if (taken.rerun || isPageBehind) rerun();
}

/** Give the address's query for a link, as Streamlit would write it. @param {string} link */
function searchOf(link) {
  const embedding = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
  return `?${[link, new URLSearchParams(embedding).toString()].filter(Boolean).join("&")}`;
}

/**
 * Write the whole link in place of the query that a page was opened with, unless a later one is there already.
 * Streamlit would add a step to the history, so that Back led to the same page.
 * @type {(opened: string, link: string) => void}
 */
function completeLink(opened, link) {
  const [then, now] = [opened, location.search].map((query) =>
    JSON.stringify({ ...Object.fromEntries(new URLSearchParams(query)), ...NOT_SETTINGS }),
  );
  if (then === now) history.replaceState({}, "", searchOf(link));
}

/** @type {(data: {visitor: string, heard: number, run: number, arrival: [string, string] | null}, call: Mounting) => void} */
export function mount(data, { parentElement, setStateValue }) {
  parentElement.dataset.run = String(data.run);
  tell = setStateValue;
  if (data.arrival) completeLink(...data.arrival);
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
