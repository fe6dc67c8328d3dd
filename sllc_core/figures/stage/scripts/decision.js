// The answers. The plane has a surface; other data has only its test rows' scores.

import { answer, answers, classScores, drawn, lead, remembered, upTo } from "./arithmetic.js";
import { MUTED, pixel } from "./colours.js";
import { say } from "./elements.js";
import { drawRows, marksOf, ringRow } from "./marks.js";
import { jitter, piles } from "./piles.js";
import { borders, contour, shade } from "./plane.js";
import { padded, rectangle } from "./plot.js";
import { drawPrototypes } from "./prototypes.js";

/** @typedef {import("./plot.js").Plot} Plot */

export const GHOST = { stroke: "#d6336c", width: 2.5, opacity: 0.75 };

/** @type {(plot: Plot, look: Look, model: Model) => void} */
export function drawDecision(plot, look, model) {
  const { pin, pinnedScene } = look;
  const pinned = pin && pinnedScene && (model.isCosine ? pinnedScene.cosine : pin.sllc);
  const ghost = pinned && pinnedScene && pinned !== look.scene.cosine ? { model: pinned, scene: pinnedScene } : null;
  if (look.scene.plane) surface(plot, look, model, look.scene.plane, ghost);
  else lanes(plot, look, model, ghost);
}

const gridScores = remembered((/** @type {Model} */ model, /** @type {Plane} */ plane) =>
  classScores(model, plane.probes),
);

/** @type {(plot: Plot, model: Model, plane: Plane) => string} */
const boundary = (plot, model, plane) => borders(plot, plane, gridScores(model, plane), model.threshold);

/** @type {(plot: Plot, look: Look, model: Model, plane: Plane, ghost: {model: Model, scene: Scene} | null) => void} */
function surface(plot, look, model, plane, ghost) {
  const { classes } = look.scene;
  const { pen, theme } = plot;
  const scores = gridScores(model, plane);
  const margins = classes.map((_, label) => model.problems[label % model.problems.length].margin);
  const tints = classes.map(({ colour }) => [pixel(colour, 0.09), pixel(colour, 0.27)]);
  const { hand, scene } = look;
  const held = scene.rows.number.findIndex(
    (number, row) => number === hand?.number && Boolean(scene.rows.isTest[row]) === hand.isTest,
  );
  const place = (/** @type {number} */ row) =>
    hand && row === held ? hand.place : plane.places.map((axis) => axis[row]);
  const { train, test } = drawn(scene);
  plot.frame(...(look.view ?? plane.range));
  plot.inside(() => {
    shade(plot, plane, scores, (values, at) => {
      const label = answer(model, values, at);
      return tints[label][Number(values[label][at] >= margins[label])];
    });
    scores.forEach((own, label) => {
      pen.path(contour(plot, plane, own, margins[label]), { stroke: classes[label].colour, opacity: 0.7 });
    });
    if (ghost?.scene.plane) pen.path(boundary(plot, ghost.model, ghost.scene.plane), GHOST);
    pen.path(boundary(plot, model, plane), { stroke: theme.ink, width: 1.8 });
    drawRows(plot, look, marksOf(look, model), place, scene.showsTests ? [...train, ...test] : train);
    drawPrototypes(plot, scene);
    if (hand) ringRow(plot, ...hand.place);
  });
  plot.axes(plane.names[0], plane.names[1]);
}

/** With many classes a row stands at its own class's lead, so that every error is left of 0. */
const standings = remembered((/** @type {Model} */ model, /** @type {Scene} */ scene) => {
  const { scores } = answers(model, scene);
  return scores.length === 2 ? scores[1] : scene.rows.label.map((label, row) => lead(scores, row, label));
});

/** @type {(plot: Plot, look: Look, model: Model, ghost: {model: Model, scene: Scene} | null) => void} */
function lanes(plot, look, model, ghost) {
  const { scene } = look;
  const { classes, words } = scene;
  const { pen, theme } = plot;
  const isTwo = classes.length === 2;
  const along = standings(model, scene);
  const { test } = drawn(scene);
  const range = padded([0, model.threshold, ...[...test, ...look.selected].map((row) => along[row])]);
  const { tallest, height } = piles(scene, test, along, range);
  const middle = (/** @type {number} */ label) => (isTwo ? label : classes.length - 1 - label) + 0.5;
  const upright = classes.length <= 4;
  const left = upright ? 1.4 : Math.min(0.55 * Math.max(...classes.map(({ brief }) => brief.length)) + 0.6, 5);
  plot.frame(range, [0, classes.length], [left, 1.3, 2.3]);
  plot.inside(() => {
    const [{ margin }, { threshold }] = [model.problems[0], model];
    const sides = isTwo ? classes.map(({ colour }) => colour) : [MUTED];
    sides.forEach((fill, side) => {
      const [end, sign] = [range[side], side ? 1 : -1];
      const beyond = Math.max(margin, sign * threshold);
      const strip = (/** @type {number} */ from) => rectangle(plot.area(from, end, 0, classes.length));
      pen.path(strip(threshold), { fill, opacity: isTwo ? 0.07 : 0.16 });
      if (isTwo && Math.abs(end) > beyond) pen.path(strip(sign * beyond), { fill, opacity: 0.13 });
    });
    const rules = upTo(classes.length).map((lane) => plot.through(range.map((x) => [x, lane])));
    pen.path(rules.join(""), { stroke: MUTED, opacity: 0.3 });
    if (ghost) {
      const before = piles(ghost.scene, drawn(ghost.scene).test, standings(ghost.model, ghost.scene), range);
      const outlines = before.outlines.map((steps, label) =>
        plot.through(steps.map(([x, count]) => [x, middle(label) - 0.42 + (0.84 * count) / before.tallest[label]])),
      );
      pen.path(outlines.join(""), { ...GHOST, width: 1.5 });
    }
    pen.path(plot.through([0, classes.length].map((y) => [threshold, y])), { stroke: theme.ink, width: 1.8 });
    const place = (/** @type {number} */ row) => {
      const label = scene.rows.label[row];
      return [along[row], middle(label) - 0.42 + 0.84 * jitter(row) * (0.08 + (0.92 * height(row)) / tallest[label])];
    };
    drawRows(plot, look, marksOf(look, model, { stars: false }), place, test);
  });
  plot.axes(isTwo ? "score" : words.lead);

  const { box } = plot;
  const lane = Math.abs(plot.y(1) - plot.y(0));
  classes.forEach((name, label) => {
    const y = plot.y(middle(label));
    if (!plot.contains(box.x + 1, y) || label % Math.ceil((0.9 * theme.em) / lane)) return;
    if (upright) pen.text(plot.fitted(name, lane), 0.6 * theme.em, y, { upright, bold: true });
    else pen.text(plot.fitted(name, box.x - 2), box.x - 4, y, { anchor: "end", bold: true });
  });
  const room = 0.42 * box.width - 0.5 * theme.em * say(words.says, { name: "" }).length;
  const says = classes.map((each) => say(words.says, { name: plot.fitted(each, room) }));
  const [low, high] = isTwo ? says : ["wrong", "right"];
  pen.text(`← ${low}`, box.x, 0.55 * theme.em, { anchor: "start" });
  pen.text(`${high} →`, box.x + box.width, 0.55 * theme.em, { anchor: "end" });
}
