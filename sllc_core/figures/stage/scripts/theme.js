// The colours and type that pictures are drawn in: the page's own on screen, and dark on white in a file.

import { html } from "./elements.js";

/** @type {Theme} */
export const PRINT = { ink: "#1f2430", paper: "#ffffff", font: "sans-serif", em: 16 };

/** No event tells of a new theme or type size, but either ends a transition of this probe's `element`. */
export class ThemeProbe {
  element = html("span", { class: "probe", ontransitionend: () => this.reset() });
  /** @type {Theme | null} */
  known = null;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  reset() {
    this.known = null;
    this.onChange();
  }

  /** @returns {Theme} */
  get theme() {
    if (this.known) return this.known;
    const { color, backgroundColor, fontFamily, fontSize } = getComputedStyle(this.element);
    return (this.known = { ink: color, paper: backgroundColor, font: fontFamily, em: Number.parseFloat(fontSize) });
  }
}
