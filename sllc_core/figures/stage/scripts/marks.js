// The rows as marks: a shape and colour a class, with errors, landmarks and the selection. A hollow test row has a dot.

import { answers, clamp, drawn, remembered } from "./arithmetic.js";
import { MUTED, RAMP, rowImage } from "./colours.js";
import { rectangle } from "./plot.js";

const known = new Map();

/**
 * Like marks are one object, so that they share a sprite.
 * @type {(mark: Mark) => Mark}
 */
export function markOf(mark) {
  const key = JSON.stringify(mark) + devicePixelRatio;
  if (!known.has(key)) known.set(key, mark);
  return known.get(key);
}

/** @type {(plot: import("./plot.js").Plot, x: number, y: number) => void} */
export function ringRow(plot, x, y) {
  const { ink, paper, em } = plot.theme;
  const ring = { symbol: "circle", size: 0.65 * em };
  plot.pen.mark(markOf({ ...ring, stroke: paper, width: 6 }), plot.x(x), plot.y(y));
  plot.pen.mark(markOf({ ...ring, stroke: ink, width: 2.5 }), plot.x(x), plot.y(y));
}

/** The ends of a column's colour scale, which leave out its extremes. */
export const colourRange = remembered((/** @type {Column} */ { cells }) => {
  const present = Array.from(cells)
    .filter(Number.isFinite)
    .sort((first, second) => first - second);
  const at = (/** @type {number} */ share) => present[Math.round(share * (present.length - 1))] ?? 0;
  return at(0.02) < at(0.98) ? [at(0.02), at(0.98)] : [at(0), at(1)];
});

/** @type {(look: RowsLook, row: number) => string} */
function colourOf({ scene, colourBy }, row) {
  if (colourBy === null) return scene.classes[scene.rows.label[row]].colour;
  const column = scene.columns[colourBy];
  const cell = column.cells[row];
  if (!Number.isFinite(cell)) return MUTED;
  if (column.categories) return scene.palette[cell % scene.palette.length];
  const [low, high] = colourRange(column);
  return RAMP[clamp(Math.floor(((cell - low) / (high - low) || 0) * RAMP.length), 0, RAMP.length - 1)];
}

/**
 * Find the rows that a live model sets apart. `verdict` marks the errors.
 * @type {(look: Look, model: Model, options?: {verdict?: boolean, stars?: boolean}) => Marks}
 */
export function marksOf({ scene, single, problem, frame }, model, { verdict = true, stars = verdict } = {}) {
  const { label, isTest, ranks } = scene.rows;
  const { predicted, errors } = verdict ? answers(model, scene) : { predicted: [], errors: [] };
  const problems = single === null ? model.problems : [model.problems[single]];
  return {
    isHollow: (row) => (isTest[row] ? scene.showsTests : ranks[problem][row] >= frame.reasonable),
    errors: errors.filter((row) => single === null || label[row] === single || predicted[row] === single),
    landmarks: stars ? [...new Set(problems.flatMap((each) => each.landmarks))] : [],
  };
}

/**
 * Draw rows, and make them the plot's targets. The selection is drawn wherever `place` gives it a place.
 * @param {import("./plot.js").Plot} plot
 * @param {RowsLook} look
 * @param {Marks} marks
 * @param {(row: number) => number[]} place in the axes' units
 * @param {number[]} shown
 */
export function drawRows(plot, look, { isHollow, errors, landmarks }, place, shown = drawn(look.scene).train) {
  const { scene, single, selected } = look;
  const { pen, theme } = plot;
  const { label, isTest } = scene.rows;
  const unit = Math.round(Math.sqrt(plot.outer.width * plot.outer.height) / 24) / 10;
  const size = unit * (shown.length > 600 ? 1.9 : shown.length > 120 ? 2.4 : 3.2);
  /** @type {(row: number, mark: Mark) => Pair} */
  const put = (row, mark) => {
    const at = place(row);
    const x = plot.x(at[0]);
    const y = plot.y(at[1]);
    pen.mark(mark, x, y);
    if (plot.contains(x, y)) plot.targets.push({ row, x, y });
    return [x, y];
  };
  const chosen = new Set(selected);
  const marks = new Map();
  /** @type {(row: number) => Mark} */
  const markFor = (row) => {
    const colour = colourOf(look, row);
    const form = isHollow(row) ? 1 + isTest[row] : 0;
    const isFaint = !chosen.has(row) && (chosen.size > 1 || (single !== null && label[row] !== single));
    const key = `${colour}${6 * label[row] + 2 * form + Number(isFaint)}`;
    if (!marks.has(key)) {
      const paint = [
        { fill: colour, size },
        { stroke: colour, width: 0.8, size: 0.8 * size },
        { stroke: colour, width: 1.6, size, dot: true },
      ][form];
      const opacity = (isFaint ? 0.2 : 0.9) * (form === 1 ? 0.6 : 1);
      marks.set(key, markOf({ symbol: scene.classes[label[row]].symbol, opacity, ...paint }));
    }
    return marks.get(key);
  };
  for (const row of new Set([...shown, ...selected])) put(row, markFor(row));
  const arm = unit * (errors.length > 40 ? 1.9 : 2.8);
  const cross = markOf({ symbol: "x", size: arm, stroke: theme.ink, width: arm / 2 });
  for (const row of errors) put(row, cross);
  const isCrowded = landmarks.length > Math.max((plot.outer.width * plot.outer.height) / 1000, 60);
  const ray = unit * (isCrowded ? 3 : landmarks.length > 12 ? 5.5 : 8.5);
  const rim = isCrowded ? { opacity: 0.6 } : { stroke: theme.paper, width: ray / 3 };
  const mark = markOf({ symbol: "star", size: ray, fill: theme.ink, ...rim });
  const places = landmarks.map((row) => put(row, mark));
  for (const [at, [x, y]] of scene.pixels && landmarks.length <= 3 ? places.entries() : []) {
    const box = { x: x + 5 * unit, y: y - 20 * unit, width: 16 * unit, height: 16 * unit };
    pen.image(rowImage(scene, landmarks[at]), box);
    pen.path(rectangle(box), { stroke: MUTED });
  }
  const ring = markOf({ symbol: "circle", size: 7 * unit, stroke: theme.ink, width: 2 });
  if (look.current !== null) put(look.current, ring);
  const square = markOf({ symbol: "square", size: 7 * unit, stroke: theme.ink, width: 1.5 });
  for (const row of look.anchors ?? []) put(row, square);
}
