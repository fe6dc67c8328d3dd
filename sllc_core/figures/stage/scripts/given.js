// What comes before A: the rows as they were given, and as the embedding hands them on.

import { drawn, remembered, upTo } from "./arithmetic.js";
import { rowImage } from "./colours.js";
import { drawRows, marksOf, ringRow } from "./marks.js";
import { jitter } from "./piles.js";
import { padded, rectangle } from "./plot.js";

/** @typedef {import("./plot.js").Plot} Plot */

/** @type {(plot: Plot, look: Look, model: Model, places: Vector[], names: string[], ranges?: Pair[]) => void} */
function scatter(plot, look, model, places, names, ranges = places.map((axis) => padded(axis))) {
  plot.frame(ranges[0], ranges[1]);
  plot.inside(() => {
    drawRows(plot, look, marksOf(look, model, { verdict: false }), (row) => [places[0][row], places[1][row]]);
    if (look.scene.plane || look.current !== null) ringRow(plot, places[0][look.pointed], places[1][look.pointed]);
  });
  plot.axes(names[0], names[1]);
}

/**
 * The two of so many axes along which the classes' means lie furthest apart, given how much the rows vary.
 * @type {(scene: Scene, count: number, valueAt: (row: number, axis: number) => number, isScaled: boolean) => Pair}
 */
function mostSeparating(scene, count, valueAt, isScaled) {
  const { train } = drawn(scene);
  const gaps = upTo(count).map((axis) => {
    const [sums, sizes] = [0, 1].map(() => scene.classes.map(() => 0));
    let [total, squares] = [0, 0];
    for (const row of train) {
      const [value, label] = [valueAt(row, axis) || 0, scene.rows.label[row]];
      sums[label] += value;
      sizes[label]++;
      total += value;
      squares += value ** 2;
    }
    const level = total ** 2 / train.length;
    const between = sums.reduce((sum, each, label) => sum + (each ** 2 / sizes[label] || 0), -level);
    return between / (isScaled ? squares - level : 1) || 0;
  });
  const [first, second = first] = upTo(count).sort((one, other) => gaps[other] - gaps[one]);
  return [Math.min(first, second), Math.max(first, second)];
}

/** Two columns, with the rows that share a value spread a little about it. */
const twoColumns = remembered((/** @type {Scene} */ scene) => {
  const numbers = scene.columns.filter(({ categories }) => !categories);
  const columns = numbers.length > 1 ? numbers : scene.columns;
  return mostSeparating(scene, columns.length, (row, at) => columns[at].cells[row], true).map((at, axis) => {
    const values = Array.from(columns[at].cells, (cell) => cell || 0);
    const spread = values.every(Number.isInteger) ? 0.6 : 0;
    const shift = (/** @type {number} */ row) => (axis ? (row * 0.7548776662) % 1 : jitter(row)) - 0.5;
    return {
      name: columns[at].name,
      places: values.map((value, row) => value + spread * shift(scene.rows.number[row])),
    };
  });
});

/**
 * Images are shown as such. Of more than two columns, two that tell the classes apart.
 * @type {(plot: Plot, look: Look, model: Model) => void}
 */
export function drawGiven(plot, look, model) {
  const { plane, pixels } = look.scene;
  if (plane) return scatter(plot, look, model, plane.places, plane.names, plane.range);
  if (pixels) return gallery(plot, look);
  const [across, up] = twoColumns(look.scene);
  scatter(plot, look, model, [across.places, up.places], [across.name, up.name]);
}

/**
 * The first training rows of each class, under its colour.
 * @type {(plot: Plot, look: Look) => void}
 */
function gallery(plot, { scene, current }) {
  const { pen, outer, theme } = plot;
  plot.frame([0, 1], [0, 1], [0, 0, 0]);
  const count = scene.classes.length;
  const each = Math.max(Math.floor(outer.width / (3.6 * theme.em) / count), 1);
  const side = outer.width / (each * count);
  const lines = Math.floor((outer.height - 1.5 * theme.em) / side);
  scene.classes.forEach(({ cuts, colour }, label) => {
    const [left, width] = [label * each * side, each * side - 2];
    pen.path(rectangle({ x: left, y: 0, width, height: 1.3 * theme.em }), { fill: colour });
    pen.text(plot.fitted({ cuts }, width), left + width / 2, 0.65 * theme.em, { colour: "#10131a", bold: true });
    const rows = drawn(scene).train.filter((row) => scene.rows.label[row] === label);
    rows.slice(0, each * lines).forEach((row, at) => {
      const [x, y] = [left + (at % each) * side, 1.5 * theme.em + Math.floor(at / each) * side];
      const box = { x, y, width: side - 2, height: side - 2 };
      pen.image(rowImage(scene, row), box, true);
      if (row === current) pen.path(rectangle(box), { stroke: colour, width: 3 });
      plot.targets.push({ row, x: x + side / 2, y: y + side / 2 });
    });
  });
}

const mostSeparatingAxes = remembered((/** @type {Scene} */ scene) =>
  mostSeparating(scene, scene.axes.length, (row, axis) => scene.rows.embedded[row][axis], false),
);

/** @type {(plot: Plot, look: Look, model: Model) => void} */
export function drawEmbedded(plot, look, model) {
  const { scene } = look;
  const axes = mostSeparatingAxes(scene);
  const places = axes.map((axis) => scene.rows.embedded.map((row) => row[axis]));
  const names = axes.map((axis) => scene.axes[axis].name.replace(/^PC ?(?=\d)/, "coordinate "));
  scatter(plot, look, model, places, names);
}
