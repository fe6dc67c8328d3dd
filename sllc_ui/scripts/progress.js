// A study's progress, polled from a route. The page is drawn again only when the study has news.

import { changed, html, write } from "../../sllc_core/figures/stage/scripts/elements.js";
import { rerun } from "./page.js";
import { ask, sleep } from "./routes.js";

const POLL_MS = 700;

/** @type {(data: {address: string}, call: Mounting) => Promise<void>} */
export async function mount({ address }, { parentElement }) {
  if (!changed(parentElement, [address])) return;
  const [text, bar] = [html("span", {}, "Starting"), html("progress", { value: 0 })];
  const element = html("label", { class: "sllc-progress" }, text, bar);
  parentElement.replaceChildren(element);
  const asking = { query: { optional: "1" }, isWanted: () => element.isConnected };
  while (element.isConnected) {
    const [share, message, hasNews] = (await ask(address, asking).catch(() => null)) ?? [];
    bar.value = share ?? bar.value;
    write(text, message ?? text.textContent);
    if (hasNews) rerun();
    await sleep(POLL_MS);
  }
}
