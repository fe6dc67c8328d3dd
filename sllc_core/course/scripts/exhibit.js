// A slide's picture: some of the stage's panels, or a grid of charts.

import { Grid } from "../../figures/charts/scripts/grid.js";
import { changed, html } from "../../figures/stage/scripts/elements.js";
import { Excerpt } from "../../figures/stage/scripts/excerpt.js";
import { unpack } from "../../figures/stage/scripts/unpack.js";

/** @typedef {import("../../figures/stage/scripts/excerpt.js").Ghost} Ghost */

/** @type {(scene: Scene) => string[]} */
const pathNames = ({ sliders }) => sliders.filter(({ isOnPath }) => isOnPath).map(({ name }) => name);

export class Exhibit {
  element = html("div", { class: "course-exhibit" });
  /** @type {Excerpt | undefined} */
  excerpt;
  /** @type {Grid | undefined} */
  grid;
  /** @type {(Ghost & {query: string}) | null} */
  unmoved = null;

  /** @param {import("./slide.js").Slide} slide */
  constructor(slide) {
    this.slide = slide;
  }

  /**
   * Draw an answer, and say whether all its parts came.
   * @type {(answer: SlideAnswer, query: string) => Promise<boolean>}
   */
  async show({ stage, grid }, query) {
    const { slide } = this;
    if (!stage) {
      this.grid ??= new Grid(grid, slide.course.host.plotly);
      if (!this.element.firstChild) this.element.append(this.grid.element);
      this.grid.update(grid);
      return true;
    }
    const { fit, options, layout } = stage;
    const held = this.excerpt?.state.scene;
    /** @type {Scene | null} */
    const scene = held?.id === fit.scene ? held : await slide.ask("rows", query);
    if (!scene) return false;
    const unmoved = layout.drag && fit.edits ? await this.withoutEdits(query) : null;
    this.excerpt ??= this.mounted(new Excerpt(scene, fit, options, layout));
    this.excerpt.unmoved = unmoved;
    this.excerpt.layout = layout;
    this.excerpt.state.receive(scene, fit, options);
    this.follow();
    const isOnPath =
      fit.hasPath && !layout.drag && slide.spec.controls.some(({ name }) => pathNames(scene).includes(name));
    if (slide.course.host.isLive && isOnPath && changed(this.element, [this.excerpt, scene.id]))
      this.askPath(this.excerpt, query);
    return true;
  }

  /** @param {Excerpt} excerpt */
  mounted(excerpt) {
    const { state } = excerpt;
    state.canEdit = true;
    state.send = () => this.slide.isOpen && this.slide.course.move({ edits: state.wanted.edits }, state.isUncommitted);
    this.element.replaceChildren(excerpt.element);
    return excerpt;
  }

  /**
   * Give the fit at the same settings before the point was moved.
   * @type {(query: string) => Promise<Ghost | null>}
   */
  async withoutEdits(query) {
    const before = new URLSearchParams(query);
    before.delete("edits");
    if (this.unmoved?.query !== String(before)) {
      const [answer, scene] = await Promise.all(["slide", "rows"].map((part) => this.slide.ask(part, String(before))));
      this.unmoved = answer && scene && { query: String(before), frame: answer.stage.fit, scene };
    }
    return this.unmoved;
  }

  /**
   * The path only makes the picture quicker, so the slide goes on without one.
   * @type {(excerpt: Excerpt, query: string) => Promise<void>}
   */
  async askPath({ state }, query) {
    const { id } = state.scene;
    const isWanted = () => this.slide.isOpen && state.scene.id === id;
    const text = await this.slide.course.host.ask(`path?${query}`, { isWanted }).catch(() => null);
    if (text) state.path = unpack(text);
    this.follow();
  }

  /** A dragged point follows the hand at once, and so does the whole picture along a path. */
  follow() {
    if (!this.excerpt) return;
    const { state } = this.excerpt;
    const { values } = this.slide;
    const onPath = state.usablePath ? pathNames(state.scene).filter((name) => Number(values[name])) : [];
    const edits = state.isUncommitted ? state.wanted.edits : values.edits;
    state.changes = { edits, ...Object.fromEntries(onPath.map((name) => [name, Number(values[name])])) };
    if (!state.isUncommitted && edits === state.fit.edits) state.hand = null;
    state.onChange();
  }
}
