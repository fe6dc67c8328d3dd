// Runs before the page's own scripts, and follows all that the page still has to do. `settle` waits on it.

// Shorter timers put off work, such as a click that may become a double click. Longer ones retry or clean up.
const LONGEST_DELAY_MS = 1000;

const UNFINISHED = [
  '[data-testid="stApp"]:not([data-test-script-state="notRunning"])',
  '[data-testid="stSkeleton"]',
  '.stElementContainer:not(.st-key-link) [data-testid="stBidiComponentRegular"]:not(:has([class*="sllc-"]))',
  '.sllc-stage[data-exact="false"]',
  '.sllc-course[aria-busy="true"], dialog[aria-busy="true"]',
  ".st-key-stage:not(:has(text))",
];

// Streamlit's own "running" mark appears only when the server answers, so just after a click a page looks idle.
const runNumber = () => document.querySelector("[data-run]")?.dataset.run;
let runAtRequest = null;
window.messagesSent = 0;

window.WebSocket = class extends WebSocket {
  send(bytes) {
    window.socket = this;
    window.messagesSent += 1;
    runAtRequest = runNumber();
    super.send(bytes);
  }
};

let requests = 0;
const { fetch: plainFetch, setTimeout: startTimer, clearTimeout: stopTimer } = window;

window.fetch = async (address, options) => {
  const counts = !String(address).includes("/action/progress-");
  requests += counts;
  try {
    const response = await plainFetch(address, options);
    await response.clone().arrayBuffer();
    return response;
  } finally {
    requests -= counts;
  }
};

const timers = new Set();

window.setTimeout = (action, delay = 0, ...given) => {
  const timer = startTimer(() => {
    timers.delete(timer);
    action(...given);
  }, delay);
  if (delay <= LONGEST_DELAY_MS && !new Error().stack.includes("progress.js")) timers.add(timer);
  return timer;
};

window.clearTimeout = (timer) => {
  timers.delete(timer);
  stopTimer(timer);
};

window.unfinishedWork = () =>
  [
    (!runNumber() || runNumber() === runAtRequest) && "a run",
    requests && "a route",
    timers.size && "a timer",
    ...UNFINISHED.filter((selector) => document.querySelector(selector)),
    [...document.querySelectorAll(".sllc-plot")].some((plot) => !plot.querySelector("svg text")) && "a chart",
  ].filter(Boolean);

// React renders in tasks of its own and the pictures in frames, and either can start more work.
window.untilSettled = async () => {
  for (let quiet = 0; quiet < 3; quiet = window.unfinishedWork().length ? 0 : quiet + 1) {
    await new Promise(requestAnimationFrame);
    await new Promise((idle) => requestIdleCallback(idle, { timeout: 1000 })); // no idle time is promised
  }
  return true;
};
