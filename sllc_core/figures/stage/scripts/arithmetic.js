// Scores, similarities and neighbours, all by dot products with the scene's embedded rows.

// The first three run thousands of times a frame, so they are plain loops.

/** @type {(first: Vector, second: Vector) => number} */
export function dot(first, second) {
  let even = 0;
  let odd = 0;
  let at = 1;
  for (; at < first.length; at += 2) {
    even += first[at - 1] * second[at - 1];
    odd += first[at] * second[at];
  }
  return even + odd + (at === first.length ? first[at - 1] * second[at - 1] : 0);
}

/** @type {(vector: Vector, factor: number) => Float64Array} */
export function scaled(vector, factor) {
  const result = new Float64Array(vector.length);
  for (let at = 0; at < result.length; at++) result[at] = vector[at] * factor;
  return result;
}

/** @type {(count: number) => number[]} */
export function upTo(count) {
  const numbers = [];
  for (let at = 0; at < count; at++) numbers.push(at);
  return numbers;
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(values: Iterable<number>) => Pair} */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low > high ? [0, 0] : [low, high];
}

/** @type {(values: Iterable<number>) => number} */
export const peak = (values) => Math.max(...extent(values).map(Math.abs));

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} measure
 * @returns {T}
 */
export function least(items, measure) {
  let [best, lowest] = [items[0], Infinity];
  for (const item of items) {
    const value = measure(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

/**
 * Computes once for each first argument, which must decide the result.
 * @template {(key: any, ...rest: any[]) => any} F
 * @param {F} compute
 * @returns {F}
 */
export function remembered(compute) {
  const results = new WeakMap();
  return /** @type {F} */ (
    (key, ...rest) => {
      if (!results.has(key)) results.set(key, compute(key, ...rest));
      return results.get(key);
    }
  );
}

const inverseLengths = remembered((/** @type {Vector[]} */ points) =>
  points.map((point) => 1 / (Math.sqrt(dot(point, point)) || 1)),
);

/** @type {(model: Model, points: Vector[], vector: Vector) => Float64Array} */
export function products(model, points, vector) {
  const factors = model.isCosine ? inverseLengths(points) : null;
  const values = new Float64Array(points.length);
  for (let at = 0; at < points.length; at++) values[at] = dot(points[at], vector) * (factors ? factors[at] : 1);
  return values;
}

/**
 * K(x, z) / scale for each point x, which lies in [−1, 1] on the training rows.
 * @type {(model: Model, problem: Problem, points: Vector[], z: Vector) => Float64Array}
 */
export function similarities(model, problem, points, z) {
  const image = scaled(z, Number(problem.identity) / (model.isCosine ? Math.sqrt(dot(z, z)) || 1 : 1));
  problem.left.forEach((left, rank) => {
    const factor = dot(problem.right[rank], z);
    for (let at = 0; at < image.length; at++) image[at] += factor * left[at];
  });
  return products(model, points, scaled(image, 1 / problem.scale));
}

/**
 * The same for every pair of the points: a list for each z. Rank one needs only two products a point.
 * @type {(model: Model, problem: Problem, points: Vector[]) => Float64Array[]}
 */
export function allSimilarities(model, problem, points) {
  if (!isRankOne(problem)) return points.map((z) => similarities(model, problem, points, z));
  const queries = products(model, points, problem.left[0]);
  return points.map((z) => scaled(queries, dot(problem.right[0], z) / problem.scale));
}

/** @type {(problem: Problem) => boolean} */
export const isRankOne = ({ left, identity }) => left.length === 1 && !identity;

/**
 * A list of scores for each class. With two classes, the first has the second's, negated.
 * @type {(model: Model, points: Vector[]) => Float64Array[]}
 */
export function classScores(model, points) {
  const scores = model.problems.map((problem) => products(model, points, problem.weights));
  return scores.length === 1 ? [scaled(scores[0], -1), scores[0]] : scores;
}

/** @type {(scores: Vector[], at: number, except?: number) => number} */
function winner(scores, at, except = -1) {
  let best = except === 0 ? 1 : 0;
  for (let label = best + 1; label < scores.length; label++) {
    if (label !== except && scores[label][at] > scores[best][at]) best = label;
  }
  return best;
}

/** @type {(model: {threshold: number}, scores: Vector[], at: number) => number} */
export const answer = ({ threshold }, scores, at) =>
  scores.length === 2 ? Number(scores[1][at] > threshold) : winner(scores, at);

/**
 * How far a class's score is ahead of the best other.
 * @type {(scores: Vector[], at: number, label: number) => number}
 */
export const lead = (scores, at, label) => scores[label][at] - scores[winner(scores, at, label)][at];

/** The model's scores and answers for the scene's rows. */
export const answers = remembered((/** @type {Model} */ model, /** @type {Scene} */ scene) => {
  const scores = classScores(model, scene.rows.embedded);
  const predicted = scene.rows.label.map((_, row) => answer(model, scores, row));
  const errors = drawn(scene).test.filter((row) => predicted[row] !== scene.rows.label[row]);
  return { scores, predicted, errors };
});

export const drawn = remembered((/** @type {RowSet} */ { rows }) => {
  const all = upTo(rows.label.length).filter((row) => rows.isDrawn[row]);
  return { train: all.filter((row) => !rows.isTest[row]), test: all.filter((row) => rows.isTest[row]) };
});

/** @type {(confusion: number[][]) => number} */
export const rightCount = (confusion) => confusion.reduce((sum, line, label) => sum + line[label], 0);

/** @type {(model: Model, scene: Scene) => number} */
export const accuracy = (model, scene) => rightCount(model.confusion) / scene.testCount;

/** @type {(scene: Scene, row: number, count: number) => number[]} */
export function neighbours(scene, row, count) {
  const { embedded } = scene.rows;
  const distances = embedded.map((other) => dot(other, other) - 2 * dot(other, embedded[row]));
  const others = drawn(scene).train.filter((other) => other !== row);
  return others.sort((first, second) => distances[first] - distances[second]).slice(0, count);
}
