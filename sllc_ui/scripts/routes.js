// Asking the server's routes.

import { unpack } from "../../sllc_core/figures/stage/scripts/unpack.js";

const API = new URL("../../../", import.meta.url);
export const PLOTLY = new URL("../../plotly/plotly.min.js", import.meta.url).href;
const RETRY_MS = 1000;
/** A restarted server that wants its new token, and a proxy with no server behind it. */
const OUTAGES = [403, 502, 503, 504];

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/**
 * Ask until the answer is ready, through any outage. Gives null once it is unwanted, and throws a refusal.
 * @type {(address: string, asking?: Asking) => Promise<Blob | null>}
 */
export async function askFile(address, { query = {}, body, isWanted = () => true, onProgress, onArrival } = {}) {
  const url = new URL(address, API);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const method = /^(answer|file)\//.test(address) ? "GET" : "POST";
  while (isWanted()) {
    const response = await fetch(url, { method, body }).catch(() => null);
    if (response?.status === 200 && isWanted()) onArrival?.();
    const content = response && !OUTAGES.includes(response.status) && (await response.blob().catch(() => null));
    if (!response || !content) await sleep(RETRY_MS);
    else if (response.status === 202)
      onProgress?.(.../** @type {[number, string]} */ (JSON.parse(await content.text())));
    else if (!isWanted()) break;
    else if (response.ok) return content;
    else throw new Error(content.type.includes("html") ? `HTTP error ${response.status}.` : await content.text());
  }
  return null;
}

/**
 * As `askFile`, for an answer in JSON.
 * @type {(address: string, asking?: Asking) => Promise<any>}
 */
export async function ask(address, asking = {}) {
  const text = await (await askFile(address, asking))?.text();
  return text && asking.isWanted?.() !== false ? unpack(text) : null;
}
