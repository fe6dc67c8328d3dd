// What the stage knows and what the user has done to it, and the exchange with a host that can refit.

import { frameAt } from "./path.js";

const DOUBLE_CLICK_MS = 500;

/** @type {Choices} */
const UNTOUCHED = {
  selected: [],
  current: null,
  colourBy: null,
  showAll: false,
  lasso: false,
  zooms: {},
  pin: null,
  pinnedScene: null,
};

/** @type {(first: Values, second: Values) => boolean} */
const isSame = (first, second) =>
  first.beta === second.beta &&
  first.gamma === second.gamma &&
  first.reasonable_fraction === second.reasonable_fraction;

export class State {
  /**
   * @param {Scene} scene
   * @param {Fit} fit
   * @param {Options} options
   */
  constructor(scene, fit, options) {
    this.scene = scene;
    this.fit = fit;
    this.options = options;
    /** @type {Path | null} */
    this.path = null;
    /** @type {Frame} */
    this.frame = fit;
    /** @type {Changes} Laid over the fit's values and the options, until the host has answered for them. */
    this.changes = {};
    this.choices = UNTOUCHED;
    this.pointed = fit.sllc.problems[0].landmarks[0] ?? 0;
    this.onChange = () => {};
    /** @type {((request: StageRequest) => void) | null} Without a host, changes stay approximate. */
    this.send = null;
    this.serial = "";
    /** @type {StageRequest | null} */
    this.awaited = null;
    this.wantsFit = false;
    this.isUncommitted = false;
    this.retryTimer = 0;
    this.commitTimer = 0;
    this.undoPick = () => {};
  }

  /**
   * Take a host's message. `answered` is the serial of the last request that it took in.
   * @type {(scene: Scene, fit: Fit, options: Options, answered: string) => void}
   */
  receive(scene, fit, options, answered) {
    if (scene !== this.scene) this.carryOver(scene, fit);
    Object.assign(this, { scene, fit, options, frame: fit });
    if (answered === this.serial) this.changes = {};
    if (answered === this.awaited?.serial) {
      clearTimeout(this.retryTimer);
      this.awaited = null;
      if (this.wantsFit) this.request(false);
    }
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
    const pins = this.scene.sliders.some(({ name }) => name in changes);
    Object.assign(this.changes, pins ? { beta: this.wanted.beta, automatic: false } : {}, changes);
    Object.assign(this, { serial: String(Math.random()), commitTimer: 0, isUncommitted: !isLast });
    if (isLast || !this.usablePath) this.request(isLast);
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

  /**
   * One request is out at a time, unless it is final. A dropped connection loses it, so it is repeated.
   * @type {(final: boolean, patience?: number) => void}
   */
  request(final, patience = 3000) {
    this.wantsFit = !final && this.awaited !== null;
    if (!this.send || this.wantsFit) return;
    const { serial, scene, path } = this;
    this.awaited = { serial, changes: { ...this.changes }, final, scene: scene.id, path: path?.scene ?? null };
    this.send(this.awaited);
    clearTimeout(this.retryTimer);
    this.retryTimer = setTimeout(() => {
      this.awaited = null;
      this.request(final, Math.min(2 * patience, 15_000));
    }, patience);
  }

  /** Asks for what is still being computed. Under a new serial, since a host may drop an answer that repeats the last. */
  poll() {
    if (this.awaited) return;
    this.serial = String(Math.random());
    this.request(!this.isUncommitted);
  }

  /** After the stage has been off the page, the host's settings may have moved on. */
  forgetRequests() {
    clearTimeout(this.retryTimer);
    clearTimeout(this.commitTimer);
    Object.assign(this, { changes: {}, awaited: null, wantsFit: false, isUncommitted: false, commitTimer: 0 });
  }

  /** @param {Partial<Choices>} choices */
  choose(choices) {
    this.choices = { ...this.choices, ...choices };
    this.pointed = choices.current ?? this.pointed;
    this.onChange();
  }

  /** @param {number[]} rows */
  select(rows) {
    this.choose({ selected: [...new Set(rows)], current: rows[0] ?? null });
  }

  /** @param {number} row */
  pointAt(row) {
    this.pointed = row;
    this.onChange();
  }

  /**
   * A click on a row, or on none. It may be the first half of a double click, so it can be undone.
   * @type {(row: number | undefined, extend?: boolean) => void}
   */
  pick(row, extend = false) {
    const { selected, current } = this.choices;
    const { pointed } = this;
    const { anchors } = this.wanted;
    this.undoPick = () => {
      this.choose({ selected, current });
      this.pointed = pointed;
      if (anchors !== this.wanted.anchors) this.commit({ anchors });
    };
    if (row !== undefined && this.anchorAt(row)) return this.select([row]);
    const others = extend ? selected.filter((each) => each !== row) : [];
    const wasOn = row !== undefined && selected.includes(row) && (extend || selected.length === 1);
    this.select(row === undefined || wasOn ? others : [row, ...others]);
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
