// A, with what each axis stands for.

import { peak, remembered, upTo } from "./arithmetic.js";
import { diverging, imageOf, MUTED } from "./colours.js";
import { say, short } from "./elements.js";
import { bitmap } from "./pens.js";
import { rectangle } from "./plot.js";
import { prototypeImages } from "./prototypes.js";

/** @type {(look: Look) => number[]} */
export const axesShown = ({ showAll, scene, fit, problem }) =>
  showAll ? upTo(scene.axes.length) : fit.heaviest[problem];

/**
 * The shown part of A, line by line.
 * @type {(look: Look, model: Model) => Float64Array}
 */
export function entries(look, model) {
  const { left, right, identity } = model.problems[look.problem];
  const axes = axesShown(look);
  const values = new Float64Array(axes.length ** 2);
  const signs = axes.map((axis) => look.scene.signs?.[axis] ?? 1);
  axes.forEach((row, line) => {
    values[line * (axes.length + 1)] = Number(identity);
    left.forEach((factor, rank) => {
      for (let at = 0; at < axes.length; at++) values[line * axes.length + at] += factor[row] * right[rank][axes[at]];
    });
  });
  return values.map((value, at) => value * signs[at % axes.length] * signs[Math.floor(at / axes.length)]);
}

/** Each is made when it is first shown, since a moving hand brings many scenes, and sees few axes of each. */
const withThumbnail = remembered((/** @type {Axis} */ axis, /** @type {Scene} */ scene) => ({
  ...axis,
  thumbnail: thumbnail(scene, scene.axes.indexOf(axis)),
}));

/** @type {(scene: Scene, axis: number) => HTMLCanvasElement | null} */
function thumbnail(scene, axis) {
  const { field, pattern } = scene.axes[axis];
  const values = pattern ?? (field ? scene.plane?.probes.map((probe) => probe[axis]) : null);
  if (!values) return prototypeImages(scene)[axis] ?? null;
  const limit = (peak(values) || 1) * (scene.signs?.[axis] ?? 1);
  const colour = (/** @type {number} */ at) => diverging((values[at] / limit) * Math.abs(values[at] / limit) ** 0.4);
  if (!scene.plane) return imageOf(scene, colour, 0);
  const { size } = scene.plane;
  return bitmap(size, size, (at) => colour((size - 1 - Math.floor(at / size)) * size + (at % size)));
}

/** @type {(axis: Axis) => string} */
const fullName = ({ name, follows }) => (follows ? `${name} ≈ ${follows}` : name);

/**
 * A component that is named after a column goes by its number, to leave room for that name.
 * @type {(axis: Axis) => string}
 */
const topName = ({ name, follows }) => (follows ? name.replace("PC", "") : name.replace("(constant)", "const"));

/** @type {(axis: Axis) => string} */
const sideName = (axis) => (axis.follows ? `${topName(axis)} ≈ ${axis.follows}` : axis.name);

/** @typedef {import("./plot.js").Plot} Plot */

/** @type {(plot: Plot, look: Look, model: Model) => void} */
export function drawMatrix(plot, look, model) {
  const { scene } = look;
  const shown = axesShown(look);
  const isForOne = scene.classes.length > 2 && !model.isCosine;
  const axes = shown.map((axis) => withThumbnail(scene.axes[axis], scene));
  const note = isForOne ? say(scene.words.matrixOf, { name: scene.classes[look.problem].brief }) : "";
  drawEntries(plot, axes, entries(look, model), model.isCosine ? 1 : look.limit, note);
}

/**
 * Draw a square matrix, whose `values` go line by line. Its colours span ±`fixedLimit`, or else its largest entry.
 * @type {(plot: Plot, axes: Axis[], values: Vector, fixedLimit?: number | null, note?: string) => void}
 */
export function drawEntries(plot, axes, values, fixedLimit = null, note = "") {
  const { pen, zoom, outer } = plot;
  const { em } = plot.theme;
  const count = axes.length;
  const limit = fixedLimit ?? (peak(values) || 1);
  const inView = count * Math.max(zoom[1] - zoom[0], zoom[3] - zoom[2]);
  const pictured = axes.some(({ thumbnail }) => thumbnail) && inView <= 20;
  /** @type {(name: (axis: Axis) => string, most: number) => number} */
  const room = (name, most) => Math.min(0.52 * peak(axes.map((axis) => name(axis).length)) + 0.5, most / em);
  const side = Math.min(outer.width / (inView + 1) / em, 2.4) + 0.2;
  const [left, top] = pictured
    ? [side, side]
    : [room(sideName, 0.48 * outer.width), room(topName, 0.26 * outer.height)];
  plot.frame([0, count], [0, count], [left, top + (note ? 1.2 : 0), 1.5]);
  const image = bitmap(count, count, (at) => diverging(values[at] / limit));
  plot.inside(() => pen.image(image, plot.area(0, count, 0, count)));
  plot.colourKey(short(-limit, 2), `+${short(limit, 2)}`);
  if (note) plot.note(note);
  (pictured ? pictureAxes : nameAxes)(plot, axes, top * em);
  plot.find = (x, y) => {
    const cell = plot.cellAt(x, y, count);
    if (!cell) return {};
    const names = cell.map((at) => fullName(axes[at]));
    return { text: `${names.join(" × ")}: ${short(values[cell[0] * count + cell[1]])}` };
  };
}

/** @type {(plot: Plot, axes: Axis[], depth: number) => void} */
function pictureAxes(plot, axes, depth) {
  const { box, pen } = plot;
  axes.forEach((axis, at) => {
    const { x, y, width, height } = plot.area(at, at + 1, axes.length - at - 1, axes.length - at);
    const [across, down] = [Math.min(width - 1, 2 * depth), Math.min(height - 1, depth - 3)];
    const places = [
      { x: x + (width - across) / 2, y: box.y - depth, width: across, height: depth - 3 },
      { x: box.x - depth, y: y + (height - down) / 2, width: depth - 3, height: down },
    ];
    const inView = [plot.contains(x + width / 2, box.y + 1), plot.contains(box.x + 1, y + height / 2)];
    for (const place of places.filter((_, side) => inView[side])) {
      if (axis.thumbnail) pen.image(axis.thumbnail, place, true);
      else pen.text("c", place.x + place.width / 2, place.y + place.height / 2);
      pen.path(rectangle(place), { stroke: MUTED, opacity: 0.35 });
    }
  });
}

/** @type {(plot: Plot, axes: Axis[], depth: number) => void} */
function nameAxes(plot, axes, depth) {
  const { box, pen } = plot;
  const cell = plot.area(0, 1, 0, 1);
  const [everyColumn, everyLine] = [cell.width, cell.height].map((size) => Math.ceil((0.66 * plot.theme.em) / size));
  const scale = Math.min((1.1 * everyLine * cell.height) / plot.theme.em, 1); // so that close lines do not touch
  const topScale = Math.min((everyColumn * cell.width) / plot.theme.em, 1);
  axes.forEach((axis, at) => {
    const [x, y] = [plot.x(at + 0.5), plot.y(axes.length - at - 0.5)];
    if (at % everyColumn === 0 && plot.contains(x, box.y + 1)) {
      pen.text(plot.fitted(topName(axis), depth), x, box.y - 3, { upright: true, anchor: "start", scale: topScale });
    }
    if (at % everyLine === 0 && plot.contains(box.x + 1, y)) {
      pen.text(plot.fitted(sideName(axis), box.x / scale), box.x - 4, y, { anchor: "end", scale });
    }
  });
}
