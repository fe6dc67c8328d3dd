// Elements that hold the course's own words, which come from Python as HTML.

import { changed, html } from "../../figures/stage/scripts/elements.js";

/** @type {(element: HTMLElement, words: Html) => HTMLElement} */
export function fill(element, words) {
  if (changed(element, [words])) element.innerHTML = words;
  return element;
}

/** @type {(words: Html, name?: string) => HTMLElement} */
export const paragraph = (words, name) => fill(html("p", { class: name }), words);

/** @type {(text: string, onclick: () => void, name?: string) => HTMLButtonElement} */
export const button = (text, onclick, name) => html("button", { onclick, class: name }, text);
