// Step 3: the rows placed by their similarities.

import { answers, dot, drawn, extent, isRankOne, lead, products, similarities, upTo } from "./arithmetic.js";
import { MUTED } from "./colours.js";
import { say, whole } from "./elements.js";
import { drawRows } from "./marks.js";
import { jitter, piles } from "./piles.js";
import { padded } from "./plot.js";

/** @typedef {import("./plot.js").Plot} Plot */

const MARGINS = [3.1, 1.3, 2.3];

/**
 * Every row's two coordinates, and the axes' names. Null for many classes, unless the map is by two points.
 * @type {(look: Look, model: Model) => {places: Vector[], names: string[], isLine: boolean} | null}
 */
export function mapOf({ scene, frame, anchors, problem }, model) {
  const { embedded, number } = scene.rows;
  if (anchors) {
    const places = anchors.map((row) => similarities(model, model.problems[problem], embedded, embedded[row]));
    return { places, names: anchors.map((row) => `K(x, row ${number[row]})`), isLine: false };
  }
  const map = frame.maps?.[Number(model.isCosine)];
  if (!map) return null;
  return {
    places: map.weights.map((weights, axis) =>
      products(model, embedded, weights).map((each) => each - map.shift[axis]),
    ),
    names: [0, 1].map((axis) => `direction ${axis + 1} (${Math.round(100 * map.explained[axis])}%)`),
    isLine: map.isLine,
  };
}

/** @type {(plot: Plot, look: Look, model: Model) => void} */
export function drawMap(plot, look, model) {
  const map = mapOf(look, model);
  if (!map) corners(plot, look, model);
  else if (map.isLine) line(plot, look, model, map.places);
  else cloud(plot, look, model, map.places, map.names);
}

/** @type {(plot: Plot, look: Look, model: Model, places: Vector[]) => void} */
function line(plot, look, model, places) {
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
    separator(plot, look, model, places);
    const { label, isTest } = scene.rows;
    const stars = new Set(model.problems[0].landmarks);
    const lift = (/** @type {number} */ row) => (isTest[row] || stars.has(row) ? 0 : jitter(row) * height(row));
    drawRows(plot, look, model, (row) => [along[row], (2 * label[row] - 1) * lift(row)]);
  });
  plot.axes("place on the line", "rows", (count) => whole(Math.abs(count)));
  const [low, high] = extent(along);
  plot.note(scene.words[low === high ? "point" : model.isCosine ? "line" : "rankOne"]);
}

/** @type {(plot: Plot, look: Look, model: Model, places: Vector[], names: string[]) => void} */
function cloud(plot, look, model, places, names) {
  const { words } = look.scene;
  plot.frame(padded(places[0]), padded(places[1]), MARGINS);
  plot.inside(() => {
    const share = separator(plot, look, model, places);
    drawRows(plot, look, model, (row) => [places[0][row], places[1][row]]);
    if (isRankOne(model.problems[look.problem])) plot.note(words.rankOne);
    else if (share) plot.note(say(words.separator, { share: `${Math.round(100 * share)}%` }));
  });
  plot.axes(names[0], names[1]);
}

/**
 * Draw where the least-squares fit of the score in this view meets the threshold. Returns the share that it gets alike.
 * @type {(plot: Plot, look: Look, model: Model, places: Vector[]) => number}
 */
function separator(plot, { scene, problem }, model, places) {
  const { train } = drawn(scene);
  const { scores } = answers(model, scene);
  const columns = [...places, scores[scores.length === 2 ? 1 : problem]].map((each) => train.map((row) => each[row]));
  const means = columns.map((each) => each.reduce((sum, value) => sum + value, 0) / train.length);
  const [x, y, score] = columns.map((each, at) => each.map((value) => value - means[at]));
  const [xx, xy, yy] = [dot(x, x), dot(x, y), dot(y, y)];
  const determinant = xx * yy - xy * xy;
  const isFlat = determinant <= 1e-8 * xx * yy;
  const a = isFlat ? dot(x, score) / xx : (yy * dot(x, score) - xy * dot(y, score)) / determinant;
  const b = isFlat ? 0 : (xx * dot(y, score) - xy * dot(x, score)) / determinant;
  const ahead = means[2] - model.threshold;
  const c = ahead - a * means[0] - b * means[1];
  const [across, up] = plot.ranges;
  const isSteep = Math.abs(a * (across[1] - across[0])) > Math.abs(b * (up[1] - up[0]));
  const ends = isSteep ? up.map((at) => [-(c + b * at) / a, at]) : across.map((at) => [at, -(c + a * at) / b]);
  if (!ends.flat().every(Number.isFinite)) return 0;
  plot.pen.path(plot.through(ends), { stroke: plot.theme.ink, width: 1.8 });
  const agreeing = upTo(train.length).filter((at) => a * x[at] + b * y[at] + ahead > 0 === score[at] + ahead > 0);
  return agreeing.length / train.length;
}

/**
 * Each class has a corner, and a row lies at the corners' mean, weighted by the softmax of its scores.
 * @type {(plot: Plot, look: Look, model: Model) => void}
 */
function corners(plot, look, model) {
  const { scene } = look;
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
  plot.frame(padded(tips[0], 0.12), padded(tips[1], 0.15), [0, 0.2, 0.2]);
  plot.inside(() => {
    const outline = `${plot.through(angles.map((_, label) => [tips[0][label], tips[1][label]]))}Z`;
    plot.pen.path(outline, { stroke: MUTED, opacity: 0.4 });
    drawRows(plot, look, model, place);
  });
  scene.classes.forEach(({ brief: name }, label) => {
    const [across, up] = [tips[0][label], tips[1][label]];
    const isLong = name.length > 2 && scores.length <= 6;
    const { em } = plot.theme;
    const x = plot.x(across) + (isLong ? 1.4 : 1) * em * across;
    const y = plot.y(up) - em * (isLong ? Math.sign(up) || 1 : up);
    const anchor = !isLong || Math.abs(across) < 0.3 ? "middle" : across > 0 ? "end" : "start";
    const text = plot.fitted(name, Math.max((1.4 * plot.box.width) / scores.length, 1.6 * em));
    if (plot.contains(x, y)) plot.pen.text(text, x, y, { anchor, bold: true });
  });
}
