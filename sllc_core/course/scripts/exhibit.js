// A slide's picture: some of the stage's panels, or a grid of charts.

import { Grid } from "../../figures/charts/scripts/grid.js";
import { changed, html } from "../../figures/stage/scripts/elements.js";
import { Excerpt } from "../../figures/stage/scripts/excerpt.js";
import { unpack } from "../../figures/stage/scripts/unpack.js";

/** @type {(scene: Scene) => string[]} */
const pathNames = ({ sliders }) => sliders.filter(({ isOnPath }) => isOnPath).map(({ name }) => name);

export class Exhibit {
  element = html("div", { class: "course-exhibit" });
  /** @type {Excerpt | undefined} */
  excerpt;
  /** @type {Grid | undefined} */
  grid;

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
    if (!this.excerpt) {
      this.excerpt = new Excerpt(scene, fit, options, layout);
      this.element.replaceChildren(this.excerpt.element);
    }
    this.excerpt.layout = layout;
    this.excerpt.state.receive(scene, fit, options);
    this.follow();
    this.excerpt.draw();
    const isOnPath = fit.hasPath && slide.spec.controls.some(({ name }) => pathNames(scene).includes(name));
    if (slide.course.host.isLive && isOnPath && changed(this.element, [this.excerpt, scene.id]))
      this.askPath(this.excerpt, query);
    return true;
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

  /** Along a path, the picture follows the sliders without waiting for the host. */
  follow() {
    if (!this.excerpt) return;
    const { state } = this.excerpt;
    const values = pathNames(state.scene).map((name) => [name, Number(this.slide.values[name])]);
    state.changes = state.usablePath ? Object.fromEntries(values.filter(([, value]) => value)) : {};
    state.onChange();
  }
}
