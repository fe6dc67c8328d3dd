// Mounts the stage in Streamlit. Streamlit calls this for every message, so the stage lives outside the call.

/** @typedef {typeof import("../../sllc_core/figures/stage/scripts/stage.js")} StageModule */
/** @typedef {{loaded?: Promise<StageModule>, stage?: InstanceType<StageModule["Stage"]>, path?: Path}} Kept */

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
  return import(address("stage.js"));
}

/** @param {{data: Uint8Array, parentElement: HTMLElement, setTriggerValue: (name: string, value: object) => void}} call */
export default async function ({ data, parentElement, setTriggerValue }) {
  const message = JSON.parse(new TextDecoder().decode(data));
  kept.loaded ??= load(message.folder);
  const { Stage, unpack } = await kept.loaded;
  if (message.path) kept.path = unpack(message.path);
  else {
    const held = kept.stage?.state.scene;
    const scene = held?.id === message.sceneId ? held : message.scene && unpack(message.scene);
    if (!scene)
      return setTriggerValue("request", {
        serial: message.answered,
        changes: {},
        final: true,
        scene: null,
        path: null,
      });
    const fit = unpack(message.fit);
    kept.stage ??= new Stage(scene, fit, message.options);
    const { element, state } = kept.stage;
    if (element.parentElement !== parentElement) {
      state.forgetRequests();
      parentElement.append(element);
    }
    state.send = (request) => element.isConnected && setTriggerValue("request", request);
    state.receive(scene, fit, message.options, message.answered);
  }
  if (!kept.stage) return;
  kept.stage.state.path = kept.path ?? null;
  kept.stage.draw();
}
