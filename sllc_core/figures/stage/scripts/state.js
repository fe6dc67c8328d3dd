// What the stage knows and what the user has done to it, and the exchange with a host that can refit.

import { frameAt } from "./path.js";
import { RowSelection, UNTOUCHED } from "./selection.js";

const DOUBLE_CLICK_MS = 500;

/** @type {(first: Values, second: Values) => boolean} */
const isSame = (first, second) =>
  first.beta === second.beta &&
  first.gamma === second.gamma &&
  first.reasonable_fraction === second.reasonable_fraction;

export class State extends RowSelection {
  /**
   * @param {Scene} scene
   * @param {Fit} fit
   * @param {Options} options
   */
  constructor(scene, fit, options) {
    super();
    this.scene = scene;
    this.fit = fit;
    this.options = options;
    /** @type {Path | null} */
    this.path = null;
    /** @type {Frame} */
    this.frame = fit;
    /** @type {Changes} Laid over the fit's values and the options, until the host has answered for them. */
    this.changes = {};
    /** @type {Changes} Those of a gesture that is still going on. */
    this.held = {};
    this.pointed = fit.sllc.problems[0].landmarks[0] ?? 0;
    /** @type {((released?: Changes) => void) | null} Asks a host for the exact fit. Without one, it is approximate. */
    this.send = null;
    this.isUncommitted = false;
    this.commitTimer = 0;
  }

  /**
   * Take a host's answer. `answered` is what `changes` was when the host asked for it.
   * @type {(scene: Scene, fit: Fit, options: Options, answered?: Changes) => void}
   */
  receive(scene, fit, options, answered) {
    if (scene !== this.scene) this.carryOver(scene, fit);
    Object.assign(this, { scene, fit, options, frame: fit });
    if (answered === this.changes) this.changes = this.held;
    this.onChange();
  }

  /**
   * Another embedding of the same data keeps the selection, zoom and pin.
   * @type {(scene: Scene, fit: Fit) => void}
   */
  carryOver(scene, fit) {
    const [before, { number, isTest }] = [this.scene.rows, scene.rows];
    const isSameData = scene.dataId === this.scene.dataId;
    const places = new Map(isSameData ? number.map((each, row) => [`${each} ${isTest[row]}`, row]) : []);
    const moved = (/** @type {number | null} */ row) =>
      row === null ? null : (places.get(`${before.number[row]} ${before.isTest[row]}`) ?? null);
    const selected = this.choices.selected.map(moved).filter((row) => row !== null);
    const colourBy = scene.columns.findIndex(
      ({ name }) => name === this.scene.columns[this.choices.colourBy ?? -1]?.name,
    );
    const kept = {
      ...this.choices,
      selected,
      current: moved(this.choices.current),
      colourBy: colourBy < 0 ? null : colourBy,
    };
    this.choices = isSameData ? kept : UNTOUCHED;
    this.pointed = moved(this.pointed) ?? fit.sllc.problems[0].landmarks[0] ?? 0;
    this.undoPick = () => {};
  }

  /** @returns {Path | null} */
  get usablePath() {
    return this.fit.hasPath && this.path?.scene === this.scene.id ? this.path : null;
  }

  /** @returns {Values & Options & {automatic: boolean}} */
  get wanted() {
    return { ...this.fit.values, automatic: this.fit.isAutomatic, ...this.options, ...this.changes };
  }

  /** @returns {Look} */
  look() {
    const { scene, fit, wanted, usablePath } = this;
    const exact = isSame(wanted, fit.values);
    if (exact || !usablePath) this.frame = fit;
    else if (!isSame(wanted, this.frame.values)) this.frame = frameAt(scene, usablePath, fit, wanted);
    const named = scene.classes.findIndex(({ name }) => name === wanted.class);
    const single = named < 0 ? null : named;
    const [first = -1, second = -1] =
      wanted.anchors?.split(",").map((each) => scene.rows.number.indexOf(Number(each))) ?? [];
    return {
      ...this.choices,
      scene,
      fit,
      exact,
      single,
      frame: this.frame,
      pointed: this.pointed,
      problem: single ?? 0,
      anchors: first < 0 || second < 0 ? null : [first, second],
      limit: Number(wanted.colour_limit) || null,
    };
  }

  /**
   * A step of a gesture. With no path to follow, it asks for exact fits as fast as they come.
   * @type {(changes: Changes, isLast?: boolean) => void}
   */
  move(changes, isLast = false) {
    clearTimeout(this.commitTimer);
    // An automatic β would cancel γ, so moving any slider pins it.
    const pin = this.scene.sliders.some(({ name }) => name in changes) && { beta: this.wanted.beta, automatic: false };
    const held = { dataset: this.scene.dataset, ...this.held, ...pin, ...changes };
    this.changes = { ...this.changes, ...held };
    Object.assign(this, { held: isLast ? {} : held, commitTimer: 0, isUncommitted: !isLast });
    if (isLast) this.send?.(held);
    else if (!this.usablePath) this.send?.();
    this.onChange();
  }

  /**
   * The end of a gesture, which reaches the link.
   * @param {Changes} changes
   */
  commit(changes = {}) {
    this.move(changes, true);
  }

  /**
   * For a gesture that may go on.
   * @param {number} milliseconds
   */
  commitAfter(milliseconds) {
    clearTimeout(this.commitTimer);
    this.commitTimer = setTimeout(() => this.commit(), milliseconds);
  }

  /** Forget a gesture that was cut short, as the stage left its page. */
  letGo() {
    clearTimeout(this.commitTimer);
    Object.assign(this, { changes: {}, held: {}, isUncommitted: false, commitTimer: 0 });
  }

  /**
   * Take a click, whose undoing also puts back the maps' axes.
   * @type {RowSelection["pick"]}
   */
  pick(row, extend) {
    const { anchors } = this.wanted;
    super.pick(row, extend);
    const { undoPick } = this;
    this.undoPick = () => {
      undoPick();
      if (anchors !== this.wanted.anchors) this.commit({ anchors });
    };
  }

  /**
   * While the map is by two points, the row replaces the older. A test file's rows have no number of their own.
   * @type {(row: number) => boolean}
   */
  anchorAt(row) {
    const { number } = this.scene.rows;
    const [, newer] = this.wanted.anchors?.split(",") ?? [];
    if (!newer || (this.scene.rows.isTest[row] && this.scene.hasTestFile)) return false;
    this.move({ anchors: `${newer},${number[row]}` });
    this.commitAfter(DOUBLE_CLICK_MS);
    return true;
  }
}
