// Loads what `data_files.py` saved. A page at file:// can neither fetch nor import, but it can add a script.

import { html } from "../../figures/stage/scripts/elements.js";
import { bytesOf } from "../../figures/stage/scripts/unpack.js";

const MOST_KEPT = 12;
const FAILED = "A file of this site did not load. Check the connection and try again, or reload the page.";

/** @type {Map<string, Promise<any>>} The files that were last used, the newest last. */
const kept = new Map();

/** @type {(name: string) => Promise<any>} */
export function load(name) {
  const value = kept.get(name) ?? read(name);
  kept.delete(name);
  kept.set(name, value);
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
  return value;
}

/** @type {(name: string) => Promise<any>} */
async function read(name) {
  /** @type {HTMLScriptElement & {saved?: string}} */
  const script = html("script", { src: name });
  await new Promise((done) => document.head.append(Object.assign(script, { onload: done, onerror: done })));
  script.remove();
  if (!script.saved) {
    kept.delete(name);
    throw new Error(FAILED);
  }
  const bytes = new Response(bytesOf(script.saved)).body;
  return new Response(bytes?.pipeThrough(new DecompressionStream("deflate"))).json();
}
