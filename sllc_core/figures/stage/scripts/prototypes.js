// The learned prototypes: marks in the plane, images where rows are images, and otherwise rows of a table.

import { clamp, remembered } from "./arithmetic.js";
import { greyImage } from "./colours.js";
import { html, rebuild, short } from "./elements.js";
import { markOf } from "./marks.js";

const MOST_COLUMNS = 60;

/**
 * A prototype may lie far from every row. It is then drawn faintly, at the picture's edge.
 * @type {(plot: import("./plot.js").Plot, scene: Scene) => void}
 */
export function drawPrototypes(plot, { prototypes, plane }) {
  if (!prototypes?.places || !plane) return;
  const { places, names } = prototypes;
  const { em, ink, paper } = plot.theme;
  const size = em * (names.length > 20 ? 0.3 : 0.38);
  names.forEach((_, at) => {
    const [x, y] = plane.range.map(([low, high], axis) => clamp(places[axis][at], low, high));
    const opacity = x === places[0][at] && y === places[1][at] ? 1 : 0.6;
    plot.pen.mark(
      markOf({ symbol: "diamond", size, opacity, fill: paper, stroke: ink, width: 3.5 }),
      plot.x(x),
      plot.y(y),
    );
  });
}

export const prototypeImages = remembered((/** @type {Scene} */ scene) => {
  const { pixels, prototypes } = scene;
  return pixels && prototypes ? prototypes.names.map((_, at) => greyImage(scene, prototypes.columns, at)) : [];
});

export class Prototypes {
  constructor() {
    this.element = html("section", { class: "prototypes" });
  }

  /** @param {Look} look */
  update({ scene }) {
    const { prototypes, words } = scene;
    rebuild(this.element, [scene], () => {
      this.element.hidden = !prototypes;
      if (!prototypes) return [];
      const title = html("h3", {}, words.prototypes, html("span", { class: "aside" }, ` ${words.aboutPrototypes}`));
      return [title, scene.pixels ? gallery(scene, prototypes.names) : table(prototypes)];
    });
  }
}

/** @type {(scene: Scene, names: string[]) => HTMLElement} */
function gallery(scene, names) {
  const figures = prototypeImages(scene).map((image, at) =>
    html("figure", {}, html("img", { class: "image", src: image.toDataURL(), alt: "" }), names[at]),
  );
  return html("div", { class: "gallery" }, ...figures);
}

/** @type {(prototypes: NonNullable<Scene["prototypes"]>) => HTMLElement} */
function table({ names, columns }) {
  const shown = columns.slice(0, MOST_COLUMNS);
  const more = columns.length > shown.length ? ["…"] : [];
  const head = ["", ...shown.map(({ name }) => name), ...more].map((name) => html("th", {}, name));
  const lines = names.map((name, at) => {
    const values = shown.map(({ cells, categories }) => html("td", {}, categories?.[cells[at]] ?? short(cells[at])));
    return html("tr", {}, html("th", {}, name), ...values);
  });
  return html("div", { class: "scrolls", tabindex: 0 }, html("table", {}, html("tr", {}, ...head), ...lines));
}
