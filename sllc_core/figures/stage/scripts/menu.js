// The stage's one menu: what changes how the pictures look, their files, and whatever a host adds.

import { html } from "./elements.js";
import { Controls } from "./options.js";
import { saveButtons } from "./save.js";
import { saveStep } from "./steps.js";

export class Menu {
  /** @param {import("./state.js").State} state */
  constructor(state) {
    this.controls = new Controls(state);
    const names = { decision: "Decision", matrix: "A", similarity: "Similarity", map: "Map" };
    const savers = /** @type {(keyof typeof names)[]} */ (Object.keys(names)).map((step) => {
      const buttons = saveButtons((format) => saveStep(state.look(), step, format));
      return html("span", { class: "saver", "data-step": step }, names[step], buttons);
    });
    const summary = html("summary", {}, "Menu");
    this.body = html("div");
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Escape") return;
      this.element.open = false;
      summary.focus();
    };
    this.element = html("details", { class: "menu", onkeydown }, summary, this.body);
    this.add(html("h3", {}, "View"), ...this.controls.elements);
    this.add(html("h3", {}, "Save a picture of both methods"), ...savers);
  }

  /**
   * Add a section.
   * @param {(Node | string)[]} items
   */
  add(...items) {
    this.body.append(html("section", {}, ...items));
  }
}

addEventListener("pointerdown", (event) => {
  for (const menu of document.querySelectorAll(".sllc-stage .menu[open]")) {
    if (!event.composedPath().includes(menu)) menu.removeAttribute("open");
  }
});
