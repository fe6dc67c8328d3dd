// The stage and its judgement in the app. It asks the routes for each fit, draws the newest and drops the others.

import { changed, html, write } from "../../sllc_core/figures/stage/scripts/elements.js";
import { Judgement } from "../../sllc_core/figures/stage/scripts/judgement.js";
import { Stage } from "../../sllc_core/figures/stage/scripts/stage.js";
import { Extras } from "./extras.js";
import { about, release, rerun } from "./page.js";
import { chooseThreshold } from "./panel.js";
import { ask, sleep } from "./routes.js";

/** How long SLLC's first picture waits for cosine's. */
const COSINE_PATIENCE_MS = 500;

/** @type {StageData} */
let page;
/** @type {HTMLElement} */
let place;
/** @type {Stage | undefined} */
export let stage;
/** @type {string[]} The slow parts that answers are asked with. */
let ready = [];
/** @type {Promise<unknown>} */
let patience = Promise.resolve();
/** @type {Promise<unknown>} */
let pathTaken = Promise.resolve();
/** The count of requests for a fit, of those answered, and the address of the fit on screen. */
let [asked, answered, shownAddress] = [0, 0, (/** @type {string} */ route) => route];
let [isBehindHand, foldsAsked] = [false, 0];

const refusal = html("p", { class: "sllc-refusal", role: "alert" });
const refuse = (/** @type {Error} */ error) => write(refusal, error.message);
const extras = new Extras((name) => ask(shownAddress(name)));
const judgement = new Judgement((name, value) =>
  name === "request"
    ? askFolds(value)
    : chooseThreshold(value, page.address, (threshold) => stage?.state.commit({ threshold })),
);

/** @type {(data: StageData, call: Mounting) => void} */
export function mount(data, { parentElement, setTriggerValue }) {
  extras.openCourse = () => setTriggerValue("course", { open: true });
  if (parentElement !== place) stage?.state.letGo();
  if (stage && data.tunings > page.tunings) stage.player.giveWay();
  const isAnother = parentElement !== place || data.model !== page.model;
  [page, place] = [data, parentElement];
  if (isAnother) askSlowParts();
  askFit();
}

/** Cosine, the sliders' path and the baselines follow the first picture, in that order. */
async function askSlowParts() {
  const parts = (ready = [...page.ready]);
  const isWanted = () => ready === parts && place.isConnected;
  /** @type {(part: string, onProgress?: Asking["onProgress"]) => Promise<boolean>} */
  const wait = (part, onProgress) =>
    ask(about(`answer/${part}`, page.address), { query: { with: part }, isWanted, onProgress }).then((isReady) =>
      Boolean(isReady && parts.push(part)),
    );
  /** @type {(share: number | null, text: string) => void} */
  const showProgress = (share, text) => stage?.showProgress(share, text);
  const cosine = parts.includes("cosine")
    ? Promise.resolve()
    : wait("cosine", showProgress).catch((error) => showProgress(null, `Cosine could not be fitted. ${error.message}`));
  patience = Promise.race([cosine, sleep(COSINE_PATIENCE_MS)]);
  await cosine;
  if (isWanted()) await askFit();
  await pathTaken;
  if (parts.includes("baselines")) return;
  const failed = "Logistic regression and boosting could not be fitted.";
  if (await wait("baselines").catch((error) => refuse(new Error(`${failed} ${error.message}`)))) askFit();
}

/** @type {(entry: [string, unknown]) => string} */
const asParameter = ([name, value]) => `${name}=${encodeURIComponent(JSON.stringify(value))}`;

/** @param {boolean} isRelease */
async function askFit(isRelease = false) {
  const mine = ++asked;
  let newest = mine;
  const isWanted = () => newest === asked && place.isConnected;
  // The server works on the hand's next value while this answer is read and drawn.
  const onArrival = () => {
    if (!isBehindHand || newest !== mine) return;
    askFit();
    newest = asked;
  };
  await patience;
  const { changes, held } = stage?.state ?? {};
  const shown = stage?.state.isUncommitted ? { held, shown: stage.state.fit.values } : {};
  const query = [
    about("", page.address).slice(1),
    `cell=${stage?.state.cell ?? ""}`,
    ...Object.entries(shown).map(asParameter),
  ].join("&");
  const parts = ready.filter((part) => !shown.held || part !== "baselines").join();
  const address = (/** @type {string} */ route) => `answer/${route}?${query}&with=${parts}`;
  const scene = stage?.state.scene;
  isBehindHand = false;
  try {
    const answer = await ask(address("fit"), { query: { scene: scene?.id ?? "" }, isWanted, onArrival });
    if (!answer || mine < answered) return;
    shownAddress = address;
    show(answer.scene ?? scene, answer, changes);
    if (isRelease && answer.fit.hasFault) rerun();
  } catch (error) {
    if (refusal.parentElement !== place) place.prepend(refusal);
    refuse(/** @type {Error} */ (error));
  } finally {
    answered = Math.max(answered, mine);
  }
  if (isBehindHand && mine === asked) askFit();
}

/** @type {(scene: Scene, answer: {fit: Fit, options: Options, judgement: JudgementData | null}, changes?: Changes) => void} */
function show(scene, { fit, options, judgement: judged }, changes) {
  if (!stage) extras.addTo((stage = new Stage(scene, fit, options)));
  const { element, state } = stage;
  if (element.parentElement !== place) place.replaceChildren(refusal, element, judgement.element);
  state.send = (released) => {
    if (!element.isConnected) return;
    if (released) release(released);
    if (released && "edits" in released) ready = ready.filter((part) => part !== "baselines");
    // While a slider is held, one request is out at a time.
    if (released || answered === asked) askFit(Boolean(released));
    else isBehindHand = true;
  };
  write(refusal, "");
  const wasOnPath = state.frame !== state.fit && scene === state.scene;
  state.receive(scene, fit, options, changes);
  if (wasOnPath) stage.drawNumbersFirst();
  else if (!scene.isCoarse) stage.draw();
  if (judged) judgement.show(judged);
  extras.follow(page, judged?.fit.join());
  if (fit.hasPath && scene.cosine && !scene.isCoarse && changed(askPath, [scene.id, place]))
    pathTaken = askPath(state, scene.id);
}

/** @type {(state: Stage["state"], sceneId: string) => Promise<void>} */
async function askPath(state, sceneId) {
  const isWanted = () => stage?.state.scene.id === sceneId && place.isConnected;
  const path = state.usablePath ?? (await ask(shownAddress("path"), { isWanted }).catch(refuse));
  if (!path || !stage) return;
  stage.state.path = path;
  stage.state.onChange();
}

/** @param {object} request */
async function askFolds(request) {
  const [mine, fit] = [++foldsAsked, judgement.data?.fit.join()];
  const isWanted = () => mine === foldsAsked && fit === judgement.data?.fit.join() && place.isConnected;
  const folds = await ask(shownAddress("folds"), { query: { asked: JSON.stringify(request) }, isWanted }).catch(refuse);
  if (folds && judgement.data) judgement.show({ ...judgement.data, ...folds });
}
