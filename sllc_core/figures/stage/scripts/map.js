// The rows placed by their similarities.

import {
  answer,
  answers,
  dot,
  drawn,
  extent,
  isRankOne,
  lead,
  products,
  scaled,
  similarities,
  upTo,
} from "./arithmetic.js";
import { MUTED } from "./colours.js";
import { say, whole } from "./elements.js";
import { drawRows, marksOf } from "./marks.js";
import { jitter, piles } from "./piles.js";
import { borders } from "./plane.js";
import { padded } from "./plot.js";

/** @typedef {import("./plot.js").Plot} Plot */

const MARGINS = [3.1, 1.3, 2.3];

/**
 * Every row's two coordinates, and the axes' names. Null for many classes, unless the map is by two points.
 * @type {(look: Look, model: Model) => MapPlaces | null}
 */
export function mapOf({ scene, frame, anchors, problem }, model) {
  const { embedded, number } = scene.rows;
  const rankOne = isRankOne(model.problems[problem]);
  if (anchors) {
    const places = anchors.map((row) => similarities(model, model.problems[problem], embedded, embedded[row]));
    return { places, names: anchors.map((row) => `K(x, row ${number[row]})`), isLine: false, isRankOne: rankOne };
  }
  const map = frame.maps?.[Number(model.isCosine)];
  if (!map) return null;
  return {
    places: map.weights.map((weights, axis) =>
      products(model, embedded, weights).map((each) => each - map.shift[axis]),
    ),
    names: [0, 1].map((axis) => `direction ${axis + 1} (${Math.round(100 * map.explained[axis])}%)`),
    isLine: map.isLine,
    isRankOne: rankOne,
  };
}

/** @type {(plot: Plot, look: Look, model: Model) => void} */
export function drawMap(plot, look, model) {
  const map = mapOf(look, model);
  if (!map) return corners(plot, look, model);
  const { scores } = answers(model, look.scene);
  const own = scores[scores.length === 2 ? 1 : look.problem];
  drawPlaces(plot, look, marksOf(look, model), map, [scaled(own, -1), own], model.threshold);
}

/**
 * Draw rows at their places in a map, with the separator of their `scores`, of which each class has a list.
 * @type {(plot: Plot, look: RowsLook, marks: Marks, map: MapPlaces, scores: Vector[], threshold: number) => void}
 */
export function drawPlaces(plot, look, marks, map, scores, threshold) {
  const draw = map.isLine && look.scene.classes.length === 2 ? line : cloud;
  draw(plot, look, marks, map, () => separator(plot, look.scene, map.places, scores, threshold));
}

/** @typedef {(plot: Plot, look: RowsLook, marks: Marks, map: MapPlaces, separate: () => number) => void} DrawMap */

/** @type {DrawMap} */
function line(plot, look, marks, { places, isRankOne }, separate) {
  const { scene } = look;
  const [along] = places;
  const { train } = drawn(scene);
  const range = padded(along);
  const { tallest, height, outlines } = piles(scene, train, along, range);
  plot.frame(range, padded([-tallest[0], tallest[1]]), MARGINS);
  plot.inside(() => {
    outlines.forEach((steps, label) => {
      const outline = plot.through(steps.map(([x, count]) => [x, (2 * label - 1) * count]));
      plot.pen.path(outline, { fill: scene.classes[label].colour, opacity: 0.18 });
      plot.pen.path(outline, { stroke: scene.classes[label].colour });
    });
    separate();
    const { label, isTest } = scene.rows;
    const stars = new Set(marks.landmarks);
    const lift = (/** @type {number} */ row) => (isTest[row] || stars.has(row) ? 0 : jitter(row) * height(row));
    drawRows(plot, look, marks, (row) => [along[row], (2 * label[row] - 1) * lift(row)]);
  });
  plot.axes("place on the line", "rows", (count) => whole(Math.abs(count)));
  const [low, high] = extent(along);
  plot.note(scene.words[low === high ? "point" : isRankOne ? "rankOne" : "line"]);
}

/** @type {DrawMap} */
function cloud(plot, look, marks, { places, names, isRankOne }, separate) {
  const { words } = look.scene;
  plot.frame(padded(places[0]), padded(places[1]), MARGINS);
  plot.inside(() => {
    const share = separate();
    drawRows(plot, look, marks, (row) => [places[0][row], places[1][row]]);
    if (isRankOne) plot.note(words.rankOne);
    else if (share) plot.note(say(words.separator, { share: `${Math.round(100 * share)}%` }));
  });
  plot.axes(names[0], names[1]);
}

/**
 * Fit values by least squares, as a linear function of the rows' places.
 * @type {(places: Vector[], values: Vector, rows: number[]) => (x: number, y: number) => number}
 */
function linearFit(places, values, rows) {
  const columns = [...places, values].map((each) => rows.map((row) => each[row]));
  const means = columns.map((each) => each.reduce((sum, value) => sum + value, 0) / rows.length);
  const [x, y, z] = columns.map((each, at) => each.map((value) => value - means[at]));
  const [xx, xy, yy] = [dot(x, x), dot(x, y), dot(y, y)];
  const determinant = xx * yy - xy * xy;
  const isFlat = determinant <= 1e-8 * xx * yy;
  const a = isFlat ? dot(x, z) / xx : (yy * dot(x, z) - xy * dot(y, z)) / determinant;
  const b = isFlat ? 0 : (xx * dot(y, z) - xy * dot(x, z)) / determinant;
  return (across, up) => means[2] + a * (across - means[0]) + b * (up - means[1]);
}

/**
 * Draw where the scores' linear fits in this view change the answer. Returns the share of answers that they keep.
 * @type {(plot: Plot, scene: RowSet, places: Vector[], scores: Vector[], threshold: number) => number}
 */
function separator(plot, scene, places, scores, threshold) {
  const { train } = drawn(scene);
  const fits = scores.map((each) => linearFit(places, each, train));
  const size = scores.length === 2 ? 2 : 60; // one straight line needs only the corners
  const [xs, ys] = plot.ranges.map(([low, high]) => upTo(size).map((at) => low + (at * (high - low)) / (size - 1)));
  const grids = fits.map((fit) => Float64Array.from(ys.flatMap((y) => xs.map((x) => fit(x, y)))));
  const outline = borders(plot, { size, range: plot.ranges }, grids, threshold);
  if (!outline) return 0;
  plot.pen.path(outline, { stroke: plot.theme.ink, width: 1.8 });
  const fitted = fits.map((fit) => train.map((row) => fit(places[0][row], places[1][row])));
  const kept = train.filter((row, at) => answer({ threshold }, fitted, at) === answer({ threshold }, scores, row));
  return kept.length / train.length;
}

/**
 * Each class has a corner, and a row lies at the corners' mean, weighted by the softmax of its scores.
 * `corner_places` gives the same for the CSV.
 * @type {(scene: Scene, model: Model) => {tips: number[][], place: (row: number) => number[]}}
 */
export function cornerMap(scene, model) {
  const { scores, predicted } = answers(model, scene);
  const angles = scores.map((_, label) => (2 * Math.PI * label) / scores.length);
  const tips = [angles.map(Math.sin), angles.map(Math.cos)];
  const gaps = Float64Array.from(drawn(scene).train.map((row) => lead(scores, row, predicted[row]))).sort();
  // A typical row then gives its best class about two thirds of the weight.
  const sharpness = Math.log(1.5 * scores.length) / (gaps[gaps.length >> 1] || 1);
  const place = (/** @type {number} */ row) => {
    const weights = scores.map((each) => Math.exp(sharpness * (each[row] - scores[predicted[row]][row])));
    const total = weights.reduce((sum, weight) => sum + weight);
    return tips.map((axis) => axis.reduce((sum, tip, label) => sum + tip * weights[label], 0) / total);
  };
  return { tips, place };
}

/** @type {(plot: Plot, look: Look, model: Model) => void} */
function corners(plot, look, model) {
  const { scene } = look;
  const { tips, place } = cornerMap(scene, model);
  plot.frame(padded(tips[0], 0.12), padded(tips[1], 0.15), [0, 0.2, 0.2]);
  plot.inside(() => {
    const outline = `${plot.through(tips[0].map((across, label) => [across, tips[1][label]]))}Z`;
    plot.pen.path(outline, { stroke: MUTED, opacity: 0.4 });
    drawRows(plot, look, marksOf(look, model), place);
  });
  scene.classes.forEach(({ brief: name, cuts }, label) => {
    const [across, up] = [tips[0][label], tips[1][label]];
    const isLong = name.length > 2 && scene.classes.length <= 6;
    const { em } = plot.theme;
    const x = plot.x(across) + (isLong ? 1.4 : 1) * em * across;
    const y = plot.y(up) - em * (isLong ? Math.sign(up) || 1 : up);
    const anchor = !isLong || Math.abs(across) < 0.3 ? "middle" : across > 0 ? "end" : "start";
    const text = plot.fitted({ cuts }, Math.max((1.4 * plot.box.width) / scene.classes.length, 1.6 * em));
    if (plot.contains(x, y)) plot.pen.text(text, x, y, { anchor, bold: true });
  });
}
