// A fit for any position of the sliders, interpolated along the path. `slider_path.py` has the mathematics.

import { answers, clamp, drawn, least, rightCount, scaled, upTo } from "./arithmetic.js";

/** @type {(values: Vector, place: number) => number} */
function between(values, place) {
  const below = Math.floor(place);
  return place === below ? values[below] : values[below] + (place - below) * (values[below + 1] - values[below]);
}

/**
 * Where a value lies among rising knots, as a fractional position. Between two it is linear, as v is in C.
 * @type {(knots: number[], value: number) => number}
 */
function placeAmong(knots, value) {
  const above = knots.findIndex((knot) => knot > value);
  if (above <= 0) return above ? knots.length - 1 : 0;
  return above - (knots[above] - value) / (knots[above] - knots[above - 1]);
}

/** @type {(scene: Scene, path: Path, values: Values) => {stop: number, costs: number[], places: number[], place: number}} */
function locate(scene, path, { beta, gamma, reasonable_fraction }) {
  const stop = least(upTo(path.fractions.length), (at) => Math.abs(path.fractions[at] - reasonable_fraction));
  const costs = path.problems.map((each) => each.squaredLengths[stop] / (2 * scene.trainCount * beta * gamma ** 2));
  const places = path.problems.map((each, problem) => placeAmong(each.costs, costs[problem]));
  const place = places.reduce((sum, each) => sum + each) / places.length;
  return { stop, costs, places, place: clamp(place, 0, path.confusions.length - 1) };
}

/** @type {(path: ClassPath, stop: number, cost: number, place: number, gamma: number) => Problem & {map: MapAxes}} */
function interpolate(path, stop, cost, place, gamma) {
  const [below, above] = [Math.floor(place), Math.ceil(place)];
  const share = place - below;
  const shrink = Math.min(cost / path.costs[0], 1); // below the first knot, v is proportional to C
  const v = scaled(path.weights[below], 1).map(
    (value, at) => shrink * (value + share * (path.weights[above][at] - value)),
  );
  const peak = shrink * between(path.peaks, place) || 1;
  // It is the gain's inverse that is linear in C, wherever v is.
  const gain = cost && 1 / (shrink * ((1 - share) / path.gains[below] + (share && share / path.gains[above])));
  const length = Math.sqrt(path.squaredLengths[stop]) || 1;
  const reach = Math.abs(path.alignments[stop]) || 1;
  const along = path.spreads[stop] / (peak * reach);
  return {
    left: [scaled(v, gamma / length)],
    right: [scaled(path.means[stop], 1 / length)],
    identity: false,
    scale: (gamma * peak * reach) / length ** 2,
    weights: scaled(v, gain),
    margin: gain || 1,
    landmarks: gain ? [path.landmarks[stop]] : [],
    alphas: gain ? [gain * peak * Math.sign(path.alignments[stop])] : [],
    map: {
      weights: [scaled(v, along), scaled(v, 0)],
      shift: [along * shrink * between(path.centres, place), 0],
      explained: [1, 0],
      isLine: true,
    },
  };
}

/** @type {(scene: Scene, path: Path, fit: Fit, values: Values) => Frame} */
export function frameAt(scene, path, fit, values) {
  const { stop, costs, places, place } = locate(scene, path, values);
  const problems = path.problems.map((each, at) => interpolate(each, stop, costs[at], places[at], values.gamma));
  const sllc = {
    ...fit.sllc,
    problems,
    landmarkCount: new Set(problems.flatMap((problem) => problem.landmarks)).size,
    trainAccuracy: between(path.trainAccuracies, place),
  };
  sllc.confusion = drawn(scene).test.length === scene.testCount ? counted(sllc, scene) : estimated(path, place);
  const among = placeAmong(path.intervals.right, rightCount(sllc.confusion));
  sllc.interval = [0, 1].map((end) =>
    between(
      path.intervals.ends.map((ends) => ends[end]),
      among,
    ),
  );
  return {
    values,
    sllc,
    reasonable: path.counts[stop],
    costs,
    sentences: path.problems.map((each, at) => each.sentences[Math.round(places[at])]),
    maps: path.cosineMaps && [problems[0].map, path.cosineMaps[stop]],
  };
}

/** @type {(model: Model, scene: Scene) => number[][]} */
function counted(model, scene) {
  const confusion = scene.classes.map(() => scene.classes.map(() => 0));
  const { predicted } = answers(model, scene);
  for (const row of drawn(scene).test) confusion[scene.rows.label[row]][predicted[row]]++;
  return confusion;
}

/**
 * For data of which the browser holds only a sample.
 * @type {(path: Path, place: number) => number[][]}
 */
function estimated({ confusions }, place) {
  const [below, above] = [confusions[Math.floor(place)], confusions[Math.ceil(place)]];
  return below.map((line, label) => line.map((count, at) => Math.round(between([count, above[label][at]], place % 1))));
}

/**
 * Training and test accuracy at each β, with the other sliders where they are.
 * @type {(scene: Scene, path: Path, values: Values, betas: number[]) => {beta: number, train: number, test: number}[]}
 */
export function accuracyAlong(scene, path, values, betas) {
  const tests = path.confusions.map((confusion) => rightCount(confusion) / scene.testCount);
  return betas.map((beta) => {
    const { place } = locate(scene, path, { ...values, beta });
    return { beta, train: between(path.trainAccuracies, place), test: between(tests, place) };
  });
}
