// Buttons that fetch a file from a route and save it.

import { html, rebuild, write } from "../../sllc_core/figures/stage/scripts/elements.js";
import { about } from "./page.js";
import { askFile } from "./routes.js";

/** @typedef {{files: Offered[], run?: RunAddress, disabled?: boolean}} Downloads */

/** @type {WeakMap<Element, Downloads>} */
const latest = new WeakMap();

/** @type {(data: Downloads, call: {parentElement: HTMLElement}) => void} */
export function mount(data, { parentElement }) {
  latest.set(parentElement, data);
  rebuild(parentElement, [JSON.stringify(data.files), data.disabled], () => {
    const refusal = html("p", { class: "sllc-refusal", role: "alert" });
    const buttons = data.files.map((file) => {
      const onclick = async () => {
        button.ariaBusy = "true";
        write(refusal, "");
        await save(file, latest.get(parentElement)?.run).catch((error) => write(refusal, error.message));
        button.ariaBusy = null;
      };
      const button = html(
        "button",
        { title: file.help, disabled: data.disabled ? "" : undefined, onclick },
        file.label,
      );
      return button;
    });
    return [html("div", { class: "sllc-downloads" }, ...buttons, refusal)];
  });
}

/** @type {(file: Offered, run?: RunAddress) => Promise<void>} */
async function save({ address, name }, run) {
  const href = URL.createObjectURL(/** @type {Blob} */ (await askFile(run ? about(address, run) : address)));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
