// A box that sends a chosen or dropped file to a route.

import { html, rebuild, write } from "../../sllc_core/figures/stage/scripts/elements.js";
import { rerun } from "./page.js";
import { ask } from "./routes.js";

const UNREADABLE = "The browser could not read that. Choose a file, not a folder, that no other program holds.";

/** @type {(data: {label: string, address: string, limit: number, tooLarge: string}, call: Mounting) => void} */
export function mount({ label, address, limit, tooLarge }, { parentElement }) {
  rebuild(parentElement, [label, address], () => {
    const hint = "Choose a file, or drop it here";
    const [status, refusal] = [html("span", {}, hint), html("p", { class: "sllc-refusal", role: "alert" })];
    const send = async (/** @type {File} */ file) => {
      if (file.size > limit) throw new Error(tooLarge);
      const body = await file.arrayBuffer().catch(() => Promise.reject(new Error(UNREADABLE)));
      await ask(address, { query: { name: file.name }, body });
    };
    const onchange = async () => {
      const file = input.files?.[0];
      if (!file) return;
      write(refusal, "");
      write(status, "Uploading…");
      await send(file).then(rerun, (error) => write(refusal, error.message));
      input.value = "";
      write(status, hint);
    };
    const input = html("input", { type: "file", "aria-label": label, onchange });
    return [html("div", { class: "sllc-upload" }, status, input), refusal];
  });
}
