// What comes before A: the rows as they were given, and as the embedding hands them on.

import { drawn, remembered, upTo } from "./arithmetic.js";
import { drawRows, marksOf, ringRow } from "./marks.js";
import { padded } from "./plot.js";

/** @typedef {import("./plot.js").Plot} Plot */

/** @type {(plot: Plot, look: Look, model: Model, places: Vector[], names: string[], ranges?: Pair[]) => void} */
function scatter(plot, look, model, places, names, ranges = places.map((axis) => padded(axis))) {
  plot.frame(ranges[0], ranges[1]);
  plot.inside(() => {
    drawRows(plot, look, marksOf(look, model, { verdict: false }), (row) => [places[0][row], places[1][row]]);
    ringRow(plot, places[0][look.pointed], places[1][look.pointed]);
  });
  plot.axes(names[0], names[1]);
}

/**
 * Of more than two columns, the first two.
 * @type {(plot: Plot, look: Look, model: Model) => void}
 */
export function drawGiven(plot, look, model) {
  const { plane, columns } = look.scene;
  if (plane) return scatter(plot, look, model, plane.places, plane.names, plane.range);
  const shown = [columns[0], columns[1] ?? columns[0]];
  const places = shown.map(({ cells }) => Array.from(cells, (cell) => cell || 0));
  scatter(plot, look, model, places, [shown[0].name, shown[1].name]);
}

/** The two coordinates in which the second class's mean is furthest from that of all the rows. */
const mostSeparatingAxes = remembered((/** @type {Scene} */ scene) => {
  const { embedded, label } = scene.rows;
  const { train } = drawn(scene);
  const share = train.filter((row) => label[row] === 1).length / train.length;
  const gaps = scene.axes.map((_, axis) =>
    Math.abs(train.reduce((sum, row) => sum + (Number(label[row] === 1) - share) * embedded[row][axis], 0)),
  );
  const [first, second = first] = upTo(gaps.length).sort((one, other) => gaps[other] - gaps[one]);
  return [Math.min(first, second), Math.max(first, second)];
});

/** @type {(plot: Plot, look: Look, model: Model) => void} */
export function drawEmbedded(plot, look, model) {
  const { scene } = look;
  const axes = mostSeparatingAxes(scene);
  const places = axes.map((axis) => scene.rows.embedded.map((row) => row[axis]));
  const names = axes.map((axis) => scene.axes[axis].name.replace(/^PC ?(?=\d)/, "coordinate "));
  scatter(plot, look, model, places, names);
}
