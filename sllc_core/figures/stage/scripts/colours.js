// Colour scales, and rows as images.

import { clamp, extent, remembered } from "./arithmetic.js";
import { bitmap } from "./pens.js";

export const MUTED = "#8a8f99";
const UNLIKE = "#9a4fb5";
const ALIKE = "#1b9e62";
/** Viridis, less its ends, which vanish on dark and on light paper. */
export const RAMP = ["#54389a", "#3f5aa6", "#2f7a9e", "#21988f", "#35b579", "#7ccb50", "#d2cf1e"];

/**
 * A pixel for `bitmap`.
 * @type {(colour: string, opacity: number) => number}
 */
export function pixel(colour, opacity) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return ((255 * opacity) << 24) | (blue << 16) | (green << 8) | red;
}

const SIDES = [pixel(UNLIKE, 0), pixel(ALIKE, 0)];

/**
 * Purple at −1, clear at 0, green at 1. Colour rises with the square root, so that small values show.
 * @type {(value: number, strength?: number) => number}
 */
export function diverging(value, strength = 1) {
  return SIDES[Number(value > 0)] | ((255 * strength * Math.sqrt(Math.min(Math.abs(value), 1))) << 24);
}

export const DIVERGING_BAR = bitmap(65, 1, (at) => diverging(at / 32 - 1));

const pixelRange = remembered((/** @type {RowSet} */ scene) =>
  extent(scene.columns.flatMap(({ cells }) => extent(cells))),
);

/** @type {(scene: RowSet, colourOf: (column: number) => number, blank: number) => HTMLCanvasElement} */
export function imageOf({ pixels }, colourOf, blank) {
  const columns = pixels ?? [];
  const side = Math.sqrt(columns.length);
  return bitmap(side, side, (at) => (columns[at] < 0 ? blank : colourOf(columns[at])));
}

/**
 * Dark on white in either theme.
 * @type {(scene: RowSet, columns: Column[], row: number) => HTMLCanvasElement}
 */
export function greyImage(scene, columns, row) {
  const [low, high] = pixelRange(scene);
  const grey = (/** @type {number} */ ink) => 0xff000000 | (0x010101 * Math.round(255 * (1 - clamp(ink || 0, 0, 1))));
  return imageOf(scene, (column) => grey((columns[column].cells[row] - low) / (high - low)), grey(0));
}

const rowImages = remembered((/** @type {RowSet} */ _) => new Map());

/** @type {(scene: RowSet, row: number) => HTMLCanvasElement} */
export function rowImage(scene, row) {
  const made = rowImages(scene);
  if (!made.has(row)) made.set(row, greyImage(scene, scene.columns, row));
  return made.get(row);
}
