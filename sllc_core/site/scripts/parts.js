// Puts together the answers that `parts.py` took apart.

import { dot, remembered, scaled, upTo } from "../../figures/stage/scripts/arithmetic.js";
import { unpackArray } from "../../figures/stage/scripts/unpack.js";

/** Each list's parts, as far as they were needed. */
const restoredParts = remembered((/** @type {unknown[]} */ _parts) => new Map());

/** @type {(value: any, parts: unknown[]) => any} */
export function restore(value, parts) {
  if (typeof value !== "object" || !value) return value;
  if (Array.isArray(value)) return value.map((each) => restore(each, parts));
  if ("part" in value) {
    const known = restoredParts(parts);
    if (!known.has(value.part)) known.set(value.part, restore(parts[value.part], parts));
    return known.get(value.part);
  }
  if (value.bdata) return unpackArray(value);
  if (value.narrowed) return narrowed(restore(value.narrowed, parts), value.width, value.factor);
  if (value.differences) return probes(value.differences, value.units);
  if (value.units) return upTo(value.units.length).map((line) => scaled(value.counts[line], value.units[line]));
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, restore(each, parts)]));
}

/** @type {(count: number, width: number) => Float64Array[]} */
function emptyRows(count, width) {
  const flat = new Float64Array(count * width);
  return upTo(count).map((row) => flat.subarray(row * width, (row + 1) * width));
}

/**
 * Keep the rows' leading components and their constant, times a factor, and bring each to length 1.
 * @type {(wider: Vector[], width: number, factor: number) => Float64Array[]}
 */
function narrowed(wider, width, factor) {
  const rows = emptyRows(wider.length, width);
  rows.forEach((row, line) => {
    const source = wider[line];
    for (let at = 0; at < width - 1; at++) row[at] = source[at];
    row[width - 1] = factor * source[source.length - 1];
    const length = Math.sqrt(dot(row, row));
    for (let at = 0; at < width; at++) row[at] /= length;
  });
  return rows;
}

/**
 * Sum each coordinate's differences along both axes of a square grid, and give a row for each node.
 * @type {(differences: number[][], units: number[]) => Float64Array[]}
 */
function probes(differences, units) {
  const rows = emptyRows(differences[0].length, units.length);
  const side = Math.sqrt(rows.length);
  differences.forEach((grid, coordinate) => {
    const sums = new Float64Array(side);
    for (let node = 0; node < grid.length; ) {
      for (let column = 0, along = 0; column < side; column++, node++) {
        along += grid[node];
        sums[column] += along;
        rows[node][coordinate] = sums[column] * units[coordinate];
      }
    }
  });
  return rows;
}
