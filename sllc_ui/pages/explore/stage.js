// Mounts the stage in Streamlit. Streamlit calls this for every message, so the stage lives outside the call.

/** @typedef {typeof import("../../../sllc_core/figures/stage/scripts/stage.js") & typeof import("../../../sllc_core/figures/stage/scripts/excerpt.js")} StageModule */
/** @typedef {{loaded?: Promise<StageModule>, stage?: InstanceType<StageModule["Stage" | "Excerpt"]>, layout?: string, timer?: number, hasAsked?: boolean, tunings?: number}} Kept */

const [PATH_POLL_MS, COSINE_POLL_MS] = [150, 400];

/** @type {Kept} */
const kept = Reflect.get(window, "sllcStage") ?? {};
Reflect.set(window, "sllcStage", kept);

/**
 * All at once, since one module's imports would otherwise wait for the module.
 * @type {(folder: {url: string, modules: string[]}) => Promise<StageModule>}
 */
async function load({ url, modules }) {
  const address = (/** @type {string} */ name) => new URL(url + name, document.baseURI).href;
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: address("stage.css") });
  const styled = new Promise((onload) => document.head.append(Object.assign(link, { onload })));
  await Promise.all([styled, ...modules.map((name) => import(address(name)))]);
  return { ...(await import(address("stage.js"))), ...(await import(address("excerpt.js"))) };
}

/** @param {{data: Uint8Array, parentElement: HTMLElement, setTriggerValue: (name: string, value: object) => void}} call */
export default async function ({ data, parentElement, setTriggerValue }) {
  const message = JSON.parse(new TextDecoder().decode(data));
  kept.loaded ??= load(message.folder);
  const { Excerpt, Stage, unpack } = await kept.loaded;
  const { tunings, options, layout } = message;
  const send = (/** @type {object} */ request) => setTriggerValue("request", { ...request, tunings });
  const held = kept.stage?.state.scene;
  const scene = held?.id === message.sceneId ? held : message.scene && unpack(message.scene);
  if (!scene) return send({ serial: message.answered, changes: {}, final: true, scene: null, path: null });
  const fit = unpack(message.fit);
  if (!kept.stage || kept.layout !== JSON.stringify(layout)) {
    const before = kept.stage;
    before?.state.forgetRequests();
    before?.element.remove();
    kept.layout = JSON.stringify(layout);
    kept.stage = layout ? new Excerpt(scene, fit, options, layout) : new Stage(scene, fit, options);
    kept.stage.state.path = before?.state.path ?? null;
  }
  const { element, state } = kept.stage;
  if (element.parentElement !== parentElement) {
    state.forgetRequests();
    parentElement.append(element);
  }
  if (message.path) state.path = unpack(message.path);
  state.send = (request) => element.isConnected && send(request);
  if (tunings > (kept.tunings ?? tunings) && kept.stage instanceof Stage) kept.stage.player.giveWay();
  kept.tunings = tunings;
  state.receive(scene, fit, options, message.answered);
  if (message.cosine && kept.stage instanceof Stage) kept.stage.showProgress(message.cosine.share, message.cosine.text);
  kept.stage.draw();

  // A slow cosine, and then the path, follow the first picture. If the server thinks that it sent the path, asking
  // puts that right.
  clearTimeout(kept.timer);
  const lacksPath = fit.hasPath && !state.usablePath && (message.pathIsComing || !kept.hasAsked);
  const isMissing = message.cosine ? message.cosine.share !== null : lacksPath;
  kept.hasAsked = isMissing;
  if (isMissing) kept.timer = setTimeout(() => state.poll(), message.cosine ? COSINE_POLL_MS : PATH_POLL_MS);
}
