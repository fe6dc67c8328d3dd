// The similarity itself, as a field around one row or as rows against rows.

import { allSimilarities, isRankOne, similarities } from "./arithmetic.js";
import { diverging } from "./colours.js";
import { say, short } from "./elements.js";
import { drawRows, marksOf, ringRow } from "./marks.js";
import { bitmap } from "./pens.js";
import { shade } from "./plane.js";
import { rectangle } from "./plot.js";

/** @typedef {import("./plot.js").Plot} Plot */

/** @type {(plot: Plot, look: Look, model: Model) => void} */
export function drawSimilar(plot, look, model) {
  if (look.scene.plane) field(plot, look, model, look.scene.plane);
  else rowsAgainstRows(plot, look, model);
  plot.colourKey("unlike", "alike");
}

/** @type {(plot: Plot, look: Look, model: Model, plane: Plane) => void} */
function field(plot, look, model, plane) {
  const { pointed } = look;
  const [xs, ys] = plane.places;
  const grid = similarities(model, model.problems[look.problem], plane.probes, look.scene.rows.embedded[pointed]);
  plot.frame(...(look.view ?? plane.range), [0, 0.2, 2.3]);
  plot.inside(() => {
    shade(plot, plane, [grid], ([values], at) => diverging(values[at] * Math.sqrt(Math.abs(values[at])), 0.8));
    drawRows(plot, look, marksOf(look, model, { verdict: false }), (row) => [xs[row], ys[row]]);
    ringRow(plot, xs[pointed], ys[pointed]);
  });
}

/** @type {(plot: Plot, look: Look, model: Model) => void} */
function rowsAgainstRows(plot, look, model) {
  const { scene, current } = look;
  const { label, embedded, number } = scene.rows;
  const { pen } = plot;
  const { ink, em } = plot.theme;
  const rows = [...new Set([...scene.paired, current ?? scene.paired[0]])].sort((a, b) => label[a] - label[b]);
  const count = rows.length;
  const points = rows.map((row) => embedded[row]);
  const columns = allSimilarities(model, model.problems[look.problem], points);
  const isForOne = scene.classes.length > 2 && !model.isCosine;
  const isStriped = isRankOne(model.problems[look.problem]);
  plot.frame([0, count], [0, count], [1.4, isForOne || isStriped ? 2.6 : 1.4, 1.5]);
  if (isForOne) plot.note(say(scene.words.apart, { name: scene.classes[look.problem].brief }));
  else if (isStriped) plot.note(scene.words.stripes);
  const image = bitmap(count, count, (at) => diverging(columns[at % count][Math.floor(at / count)]));
  plot.inside(() => {
    pen.image(image, plot.area(0, count, 0, count));
    if (current === null) return;
    const at = rows.indexOf(current);
    const strips = [plot.area(at - 0.3, at + 1.3, 0, count), plot.area(0, count, count - at - 1.3, count - at + 0.3)];
    pen.path(strips.map(rectangle).join(""), { stroke: ink });
  });

  const { box } = plot;
  scene.classes.forEach(({ brief: name, cuts, colour }, position) => {
    const first = rows.findIndex((row) => label[row] === position);
    const last = rows.findLastIndex((row) => label[row] === position) + 1;
    const block = plot.area(first, last, count - last, count - first);
    const [x, y] = [Math.max(block.x, box.x), Math.max(block.y, box.y)];
    const width = Math.min(block.x + block.width, box.x + box.width) - x;
    const height = Math.min(block.y + block.height, box.y + box.height) - y;
    const lettering = { colour: "#10131a", bold: true };
    if (first >= 0 && width > 0) {
      pen.path(rectangle({ x, y: box.y - 1.3 * em, width, height: 1.2 * em }), { fill: colour });
      if (width > Math.min(name.length, 4) * 0.6 * em)
        pen.text(plot.fitted({ cuts }, width), x + width / 2, box.y - 0.7 * em, lettering);
    }
    if (first >= 0 && height > 0) {
      pen.path(rectangle({ x: 1, y, width: 1.2 * em, height }), { fill: colour });
      const upright = name.length > 2;
      if (height > 0.8 * em)
        pen.text(plot.fitted({ cuts }, height), 1 + 0.6 * em, y + height / 2, { ...lettering, upright });
    }
  });
  plot.targets = rows.map((row, at) => ({ row, x: plot.x(at + 0.5), y: plot.y(count - at - 0.5) }));
  plot.find = (x, y) => {
    const cell = plot.cellAt(x, y, count);
    if (!cell) return {};
    const [line, column] = cell;
    return { row: rows[line], text: `${short(columns[column][line], 2)} alike to row ${number[rows[column]]}` };
  };
}
