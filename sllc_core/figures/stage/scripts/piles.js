// Rows that lie on one line, piled up so that their numbers show.

import { clamp, upTo } from "./arithmetic.js";

const BINS = 32;

/**
 * A share from 0 to 1 that is fixed for a row, and spreads neighbours evenly.
 * @type {(row: number) => number}
 */
export const jitter = (row) => (row * 0.6180339887) % 1;

/**
 * A histogram for each class: `outlines` are their steps, and `height` is that of a row's own bar.
 * @param {RowSet} scene
 * @param {number[]} rows
 * @param {Vector} along
 * @param {Pair} range
 */
export function piles(scene, rows, along, [low, high]) {
  const width = (high - low) / BINS;
  const bin = (/** @type {number} */ row) => clamp(Math.floor((along[row] - low) / width), 0, BINS - 1);
  const counts = scene.classes.map(() => upTo(BINS).fill(0));
  for (const row of rows) counts[scene.rows.label[row]][bin(row)]++;
  return {
    tallest: counts.map((each) => Math.max(...each, 1)),
    height: (/** @type {number} */ row) => counts[scene.rows.label[row]][bin(row)],
    outlines: counts.map((each) =>
      upTo(BINS + 1).flatMap((edge) => [each[edge - 1], each[edge]].map((count) => [low + edge * width, count ?? 0])),
    ),
  };
}
