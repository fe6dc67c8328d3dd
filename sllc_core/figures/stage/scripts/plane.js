// Scores on the plane's grid, as shading and as contour lines.

import { clamp, lead, upTo } from "./arithmetic.js";
import { bitmap } from "./pens.js";

/** @typedef {import("./plot.js").Plot} Plot */

/** The most cells that are shaded. The contours hide their edges. */
const MOST_CELLS = 14_000;

/**
 * Fill the plot. `colourAt` is given the grids, resampled to its pixels, and one pixel's position in them.
 * @type {(plot: Plot, nodes: NodeGrid, grids: Vector[], colourAt: (values: Vector[], at: number) => number) => void}
 */
export function shade(plot, { size, range }, grids, colourAt) {
  const coarseness = clamp(Math.sqrt((plot.box.width * plot.box.height) / MOST_CELLS), 2, 4);
  const [width, height] = [plot.box.width, plot.box.height].map((pixels) => Math.ceil(pixels / coarseness));
  const [across, up] = [width, height].map((count, axis) => {
    const [[from, to], [low, high]] = [plot.ranges[axis], range[axis]];
    const node = (/** @type {number} */ value) =>
      clamp(((value - low) / (high - low)) * (size - 1), 0, size - 1.000001);
    return upTo(count).map((at) => node(from + ((at + 0.5) / count) * (to - from)));
  });
  const values = grids.map((grid) => {
    const resampled = new Float32Array(width * height);
    for (let line = 0, at = 0; line < height; line++) {
      const y = up[height - 1 - line];
      for (let column = 0; column < width; column++, at++) {
        const x = across[column];
        const node = (y | 0) * size + (x | 0);
        const below = grid[node] + (x % 1) * (grid[node + 1] - grid[node]);
        const above = grid[node + size] + (x % 1) * (grid[node + size + 1] - grid[node + size]);
        resampled[at] = below + (y % 1) * (above - below);
      }
    }
    return resampled;
  });
  plot.pen.image(
    bitmap(width, height, (at) => colourAt(values, at)),
    plot.box,
    true,
  );
}

/**
 * The path along which the grid crosses a level, by marching squares.
 * @type {(plot: Plot, nodes: NodeGrid, grid: Vector, level?: number) => string}
 */
export function contour(plot, { size, range }, grid, level = 0) {
  const [[left, right], [bottom, top]] = range;
  const corners = [0, 1, size + 1, size];
  let outline = "";
  for (let node = 0; node < size * (size - 1); node++) {
    if (node % size === size - 1) continue;
    const crossings = [];
    for (let edge = 0; edge < 4; edge++) {
      const from = node + corners[edge];
      const to = node + corners[(edge + 1) % 4];
      if (grid[from] > level === grid[to] > level) continue;
      const share = (level - grid[from]) / (grid[to] - grid[from]);
      const x = (from % size) * (1 - share) + (to % size) * share;
      const y = Math.floor(from / size) * (1 - share) + Math.floor(to / size) * share;
      crossings.push([left + (x * (right - left)) / (size - 1), bottom + (y * (top - bottom)) / (size - 1)]);
    }
    while (crossings.length) outline += plot.through(crossings.splice(0, 2));
  }
  return outline;
}

/**
 * The path along which the answer changes, given a grid of scores for each class.
 * @type {(plot: Plot, nodes: NodeGrid, scores: Float64Array[], threshold: number) => string}
 */
export function borders(plot, nodes, scores, threshold) {
  if (scores.length === 2) return contour(plot, nodes, scores[1], threshold);
  const leads = scores.map((own, label) => own.map((_, node) => lead(scores, node, label)));
  return leads.map((each) => contour(plot, nodes, each)).join("");
}
