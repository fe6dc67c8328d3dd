// Runs before the page's own scripts, and follows all that the page still has to do. `settle` waits on it.
//
// Streamlit's own "running" mark appears only when the server answers, so just after a click a page looks idle.
// The requests are therefore followed on the socket. The numbers are fields of Streamlit's protocol buffers.

const RERUN_SCRIPT = 11;
const [FRAGMENT_ID, IS_AUTO_RERUN] = [5, 6];
const [NEW_SESSION, SCRIPT_FINISHED, HEARTBEAT_ACK] = [4, 6, 26];
const [WHOLE_SCRIPT_DONE, CUT_SHORT] = [0, 2];
const HEARTBEAT = Uint8Array.of(0x88, 0x01, 0x01);

// Shorter timers put off work, such as a click that may become a double click. Longer ones retry or clean up.
const LONGEST_DELAY_MS = 1000;
const LONGEST_SILENCE_MS = 5000;

const UNFINISHED = [
  '[data-testid="stApp"]:not([data-test-script-state="notRunning"])',
  '[data-testid="stSkeleton"]',
  '[data-testid="stBidiComponentRegular"]:not(:has(.sllc-grid, .sllc-stage, .sllc-panel))',
  '.sllc-stage[data-exact="false"]',
  '.sllc-stage[data-cosine="false"]',
  ".st-key-stage:not(:has(text))",
];

/** A message's fields by number. Streamlit's outer messages hold only whole numbers and runs of bytes. */
function fieldsOf(bytes) {
  let at = 0;
  const number = () => {
    const byte = bytes[at++];
    return byte > 127 ? byte - 128 + 128 * number() : byte;
  };
  const fields = {};
  while (at < bytes.length) {
    const [tag, value] = [number(), number()];
    const length = tag % 8 === 2 ? value : 0;
    fields[tag >> 3] = length ? bytes.subarray(at, at + length) : value;
    at += length;
  }
  return fields;
}

const awaited = new Set();

window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    awaited.clear();
    this.addEventListener("message", ({ data }) => this.follow(fieldsOf(new Uint8Array(data))));
  }

  send(bytes) {
    const asked = fieldsOf(bytes)[RERUN_SCRIPT];
    const request = asked && fieldsOf(asked);
    if (request && !request[IS_AUTO_RERUN]) this.expect(request[FRAGMENT_ID] ? "a fragment's start" : "a start");
    super.send(bytes);
  }

  // A fragment's request can leave just after the run that removed it has ended. No answer ever comes.
  expect(start) {
    awaited.add(start);
    stopTimer(this.givingUp);
    this.givingUp = startTimer(() => awaited.delete("a fragment's start"), LONGEST_SILENCE_MS);
  }

  follow(message) {
    if (HEARTBEAT_ACK in message) awaited.delete("an echo");
    if (NEW_SESSION in message) {
      awaited.clear();
      awaited.add("a finish");
    }
    const status = message[SCRIPT_FINISHED] ?? CUT_SHORT;
    if (status === CUT_SHORT) return;
    awaited.delete("a finish");
    // A run of the whole script may remove a fragment, and then the server ignores a request for it.
    if (status === WHOLE_SCRIPT_DONE) awaited.delete("a fragment's start");
    // This run may have answered an earlier request than the last. A round trip lets the next one show itself.
    awaited.add("an echo");
    super.send(HEARTBEAT);
  }
};

const timers = new Set();
const { setTimeout: startTimer, clearTimeout: stopTimer } = window;

window.setTimeout = (action, delay = 0, ...given) => {
  const timer = startTimer(() => {
    timers.delete(timer);
    action(...given);
  }, delay);
  if (delay <= LONGEST_DELAY_MS) timers.add(timer);
  return timer;
};

window.clearTimeout = (timer) => {
  timers.delete(timer);
  stopTimer(timer);
};

window.unfinishedWork = () => {
  const awaitsPath = location.search.includes("regularizer=frobenius");
  return [
    !document.querySelector(".st-key-menu") && "the menu",
    ...awaited,
    timers.size && "a timer",
    ...UNFINISHED.filter((selector) => document.querySelector(selector)),
    awaitsPath && document.querySelector('.sllc-stage[data-live="false"]') && "the stage's path",
    [...document.querySelectorAll(".sllc-plot")].some((plot) => !plot.data) && "a chart",
  ].filter(Boolean);
};

// React renders in tasks of its own and the pictures in frames, and either can start more work.
window.untilSettled = async () => {
  for (let quiet = 0; quiet < 3; quiet = window.unfinishedWork().length ? 0 : quiet + 1) {
    await new Promise(requestAnimationFrame);
    await new Promise((idle) => requestIdleCallback(idle));
  }
  return true;
};
