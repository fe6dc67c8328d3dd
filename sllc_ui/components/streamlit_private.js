// The one script that depends on Streamlit's private markup. Check it at an upgrade.
//
// A download belongs to the run that drew its button. So a press is held until the page has caught up with its
// controls, and is then passed to the button that stands there by then.

/** @typedef {{send: (time: number) => void, echo: number}} Server */

const BUTTON = ".stDownloadButton button";
const BUSY = '.stApp:not([data-test-script-state="notRunning"]), .sllc-stage[data-exact="false"]';
const POLL_MS = 40;
const PATIENCE_MS = 1000;

/** @returns {Server} */
function holdPresses() {
  /** @type {Server} */
  const server = { send: () => {}, echo: 0 };
  const labels = new Set();
  let [pressedAt, askedAt, isPassing] = [0, 0, false];
  const ask = () => server.send((askedAt = Date.now()));

  function passOn(wasReady = false) {
    const isIdle = !document.querySelector(BUSY);
    const isReady = isIdle && server.echo >= pressedAt;
    if (isIdle && !isReady && Date.now() - askedAt > PATIENCE_MS) ask(); // a new session drops early questions
    if (!isReady || !wasReady) return void setTimeout(() => passOn(isReady), POLL_MS);
    isPassing = true;
    for (const button of document.querySelectorAll(BUTTON)) {
      button.ariaBusy = null;
      if (labels.delete(button.textContent)) /** @type {HTMLElement} */ (button).click();
    }
    labels.clear();
    isPassing = false;
  }

  /** @param {Event} event */
  function hold(event) {
    const button = event.target instanceof Element && event.target.closest(BUTTON);
    if (!button || isPassing) return;
    event.stopPropagation();
    if (!labels.size) setTimeout(passOn, POLL_MS);
    labels.add(button.textContent);
    button.ariaBusy = "true";
    pressedAt = Date.now();
    ask();
  }

  document.addEventListener("click", hold, { capture: true });
  return server;
}

/** @param {{data: {echo: number}, setStateValue: (name: string, value: number) => void}} call */
export default function ({ data, setStateValue }) {
  /** @type {Server} */
  const server = Reflect.get(window, "sllcServer") ?? holdPresses();
  Reflect.set(window, "sllcServer", server);
  server.send = (time) => setStateValue("asked", time);
  server.echo = data.echo;
}
