// Predict's two panels: why a row got its score, and the threshold.

import { Threshold } from "../../sllc_core/figures/stage/scripts/threshold.js";
import { Why } from "../../sllc_core/figures/stage/scripts/why.js";
import { about, release, rerun } from "./page.js";
import { ask } from "./routes.js";

/** @type {{why?: string, run?: RunAddress, saved?: string}} The last addresses that the page gave. */
const addresses = {};
let whysAsked = 0;

const why = new Why(async (_, request) => {
  const mine = ++whysAsked;
  const asking = { query: { asked: JSON.stringify(request) }, isWanted: () => mine === whysAsked };
  const shown = await ask(addresses.why ?? "", asking).catch(rerun);
  if (shown) why.show(shown);
});

const threshold = new Threshold((_, chosen) => {
  const { run, saved } = addresses;
  if (run) chooseThreshold(chosen, run, (value) => release({ threshold: value }));
  else ask(saved ?? "", { query: { asked: JSON.stringify(chosen) } }).then(rerun, rerun);
});

/**
 * Take a threshold's `value`, or ask for the one that meets a recall or a ratio of costs.
 * @type {(chosen: object, run: RunAddress, take: (value: number) => void) => Promise<void>}
 */
export async function chooseThreshold(chosen, run, take) {
  const query = { asked: JSON.stringify(chosen) };
  const value = "value" in chosen ? Number(chosen.value) : await ask(about("answer/threshold", run), { query });
  if (value !== null) take(value);
}

/** @type {(data: {why?: WhyData, threshold?: ThresholdData, addresses: typeof addresses}, call: Mounting) => void} */
export function mount(data, { parentElement }) {
  const { element } = data.why ? why : threshold;
  if (element.parentElement !== parentElement) parentElement.append(element);
  Object.assign(addresses, data.addresses);
  if (data.why) {
    whysAsked++;
    why.show(data.why);
  }
  if (data.threshold) threshold.show(data.threshold);
}
