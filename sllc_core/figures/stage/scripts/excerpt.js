// A few of the stage's panels, for one slide of the course.

import { remembered } from "./arithmetic.js";
import { Editor } from "./editor.js";
import { changed, html, rebuild, write } from "./elements.js";
import { editIn } from "./gestures.js";
import { Headline } from "./headline.js";
import { keyEntries } from "./key.js";
import { glyph } from "./row.js";
import { State } from "./state.js";
import { StepPanel } from "./steps.js";
import { ThemeProbe } from "./theme.js";

/**
 * @typedef {object} Layout
 * @property {[step: import("./steps.js").Step, method: string, title: string][]} panels
 * @property {Record<string, string>} key Other words for entries of the key, by their names in `key.js`. No words leave an entry out.
 * @property {true | number} [drag] Lets the decision's points be dragged: any, or only the row of this number.
 * @property {Record<string, string>} words In place of some of the scene's.
 */

/** @typedef {{frame: Frame, scene: Scene}} Ghost */

export class Excerpt {
  /**
   * @param {Scene} scene
   * @param {Fit} fit
   * @param {Options} options
   * @param {Layout} layout
   */
  constructor(scene, fit, options, layout) {
    const state = new State(scene, fit, options);
    this.state = state;
    this.layout = layout;
    this.reworded = remembered((/** @type {Scene} */ each) => ({ ...each, words: { ...each.words, ...layout.words } }));
    this.editor = new Editor(state);
    this.cells = layout.panels.map(([step, method, title]) => {
      const panel = new StepPanel(state, step, method);
      if (layout.drag && step === "decision") editIn(panel, this.editor);
      const headline = step === "decision" ? new Headline(scene, scene.methods[Number(method !== "SLLC")]) : null;
      panel.element.setAttribute("aria-label", `${title}. ${scene.words.keys}`);
      const heading = html("h3");
      const element = html("figure", {}, heading, panel.element, headline?.element ?? "");
      return { method, panel, heading, headline, element };
    });
    this.key = html("div", { class: "key" });
    this.probe = new ThemeProbe(() => state.onChange());
    const cells = html("div", { class: "cells" }, ...this.cells.map(({ element }) => element));
    this.element = html("div", { class: "sllc-stage excerpt" }, this.probe.element, cells, this.key);
    /** @type {(Ghost & {settings: string}) | null} */
    this.start = null;
    /** @type {Ghost | null} Where points are dragged, the host gives the ghost. */
    this.unmoved = null;
    this.timer = 0;
    state.onChange = () => {
      this.timer ||= requestAnimationFrame(() => this.draw());
    };
  }

  /** The first boundary on each dataset is a ghost for as long as the settings differ from its own. */
  keepGhost() {
    const { scene, frame, fit, pin } = this.state.look();
    const settings = JSON.stringify([scene.modelId, fit.regularizer, frame.values]);
    if (changed(this, [scene.dataId])) this.start = { settings, frame, scene };
    const hasMoved = settings !== this.start?.settings && this.cells.some(({ headline }) => headline);
    const ghost = this.layout.drag ? this.unmoved : hasMoved ? this.start : null;
    if (pin !== (ghost?.frame ?? null))
      this.state.choose({ pin: ghost?.frame ?? null, pinnedScene: ghost?.scene ?? null });
  }

  draw() {
    this.timer = 0;
    if (!this.element.isConnected) return;
    this.keepGhost();
    const { state, layout } = this;
    const scene = this.reworded(state.scene);
    const row = typeof layout.drag === "number" ? scene.rows.number.indexOf(layout.drag) : -1;
    if (row >= 0 && row !== state.choices.current) state.select([row]); // so that a finger and the keys move it too
    this.editor.only = row < 0 ? null : scene.rows.number[row];
    const look = { ...state.look(), scene };
    if (layout.panels.some(([step, method]) => step === "map" && method !== "SLLC"))
      look.anchors ??= scene.firstAnchors;
    for (const [at, { method, panel, heading, headline }] of this.cells.entries()) {
      write(heading, layout.panels[at][2]);
      const model = method === "SLLC" ? look.frame.sllc : scene.cosine;
      if (model) panel.update(look, model, this.probe.theme);
      headline?.update(look, model);
    }
    rebuild(this.key, [scene, look.pin], () =>
      keyEntries(look, "currentColor").flatMap(({ name, mark, text }) => {
        const shown = layout.key[name ?? ""] ?? text;
        return shown ? [html("span", {}, glyph(mark), shown)] : [];
      }),
    );
    Object.assign(this.element.dataset, { exact: look.exact, live: Boolean(state.usablePath) });
  }
}
