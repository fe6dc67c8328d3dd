// Mounts one of the panels beside the stage. Streamlit calls this for every message, so they live outside the call.

/** @typedef {{element: HTMLElement, show: (data: object) => void}} Panel */

/** @type {{styled?: Promise<unknown>, panels: Record<string, Panel>, tells: Record<string, Tell>}} */
const kept = Reflect.get(window, "sllcPanels") ?? { panels: {}, tells: {} };
Reflect.set(window, "sllcPanels", kept);

/** @param {{data: Uint8Array, parentElement: HTMLElement, setStateValue: Tell, setTriggerValue: Tell}} call */
export default async function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const { folder, name, shown } = JSON.parse(new TextDecoder().decode(data));
  const address = (/** @type {string} */ file) => new URL(folder + file, document.baseURI).href;
  kept.styled ??= new Promise((onload) => {
    const link = { rel: "stylesheet", href: address("judgement.css"), onload };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
  const [module] = await Promise.all([import(address(`${name.toLowerCase()}.js`)), kept.styled]);
  kept.tells[name] = (kind, value) => (kind === "request" ? setStateValue : setTriggerValue)(kind, value);
  kept.panels[name] ??= new module[name](/** @type {Tell} */ (...told) => kept.tells[name](...told));
  const panel = kept.panels[name];
  if (panel.element.parentElement !== parentElement) parentElement.append(panel.element);
  panel.show(shown);
}
