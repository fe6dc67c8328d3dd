// What the stage knows and what the user has done to it, and the exchange with a host that can refit.

import { frameAt } from "./path.js";
import { RowSelection, UNTOUCHED } from "./selection.js";

const DOUBLE_CLICK_MS = 500;

/** Moving one of these pins β. An automatic β would cancel γ, and would hide what the others do. */
const PINNING = ["gamma", "reasonable_fraction", "sigma", "n_components"];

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
    /** The count whose rows the host should add to the scene, as `view.py` spells it. */
    this.cell = "";
    this.onceAnswered = () => {};
    /** Whether the host can refit after points are edited. */
    this.canEdit = false;
    /** @type {{stops: Partial<Record<SliderName, number[]>>}} A host may have answers for some values only. */
    this.limits = { stops: {} };
    /** @type {Point | null} The point that was last moved, until a fit has it there. */
    this.hand = null;
    /** The plane's range, which stays as it is while a hand moves. */
    this.view = scene.plane?.range;
    /** Whether the pin is the boundary before an edit, and not the user's own. */
    this.hasGhost = false;
    this.isUncommitted = false;
    this.commitTimer = 0;
    /** @type {Changes} The changes as they were when the present gesture began. */
    this.beforeGesture = {};
  }

  /**
   * Take a host's answer. `answered` is what `changes` was when the host asked for it.
   * @type {(scene: Scene, fit: Fit, options: Options, answered?: Changes) => void}
   */
  receive(scene, fit, options, answered) {
    if (scene !== this.scene) this.carryOver(scene, fit);
    if (fit.isDraft) Object.assign(fit, { values: this.fit.values, automatic: this.fit.automatic });
    if (scene.dataId !== this.scene.dataId || !(fit.isDraft || this.isUncommitted)) this.view = scene.plane?.range;
    Object.assign(this, { scene, fit, options, frame: fit });
    if (answered === this.changes) this.changes = this.held;
    if (!("edits" in this.changes)) this.hand = null;
    this.onceAnswered();
    this.onceAnswered = () => {};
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
    if (!this.choices.outOf) this.cell = "";
    this.pointed = moved(this.pointed) ?? fit.sllc.problems[0].landmarks[0] ?? 0;
    this.undoPick = () => {};
    if (!scene.isCoarse) return;
    const pairs = before.number.map((_, row) => [row, moved(row) ?? -1]).filter(([, row]) => row >= 0);
    scene.signs = scene.axes.map((_, axis) => {
      const [old, next] = [before.embedded, scene.rows.embedded];
      const agreement = pairs.slice(0, 100).reduce((sum, [was, now]) => sum + old[was][axis] * next[now][axis], 0);
      return agreement * (this.scene.signs?.[axis] ?? 1) < 0 ? -1 : 1;
    });
  }

  /** Whether a host gives the exact fit for any values, and not only for saved ones. */
  get canRefit() {
    return Boolean(this.send) && !Object.keys(this.limits.stops).length;
  }

  /** @returns {Path | null} */
  get usablePath() {
    return this.fit.hasPath && this.path?.scene === this.scene.id ? this.path : null;
  }

  /** @returns {Values & Options & {edits: string}} */
  get wanted() {
    const { values, edits } = this.fit;
    const given = Object.entries(this.changes).filter(([name, value]) => value !== null || !(name in values));
    return { ...values, edits, ...this.options, ...Object.fromEntries(given) };
  }

  /** @type {(name: SliderName) => boolean} */
  isAutomatic(name) {
    return name in this.changes ? this.changes[name] === null : this.fit.automatic.includes(name);
  }

  /** @returns {Look} */
  look() {
    const { scene, fit, wanted, usablePath } = this;
    const isAt = (/** @type {Values} */ values) =>
      scene.sliders.every(({ name, isOnPath }) => !isOnPath || wanted[name] === values[name]);
    const isAnswered = (/** @type {SliderSpec} */ { name }) =>
      wanted[name] === fit.values[name] && (this.changes[name] !== null || fit.automatic.includes(name));
    const exact = !fit.isDraft && wanted.edits === fit.edits && scene.sliders.every(isAnswered);
    if (isAt(fit.values) || !usablePath) this.frame = fit;
    else if (!isAt(this.frame.values)) this.frame = frameAt(scene, usablePath, fit, wanted);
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
      hand: this.hand,
      view: this.view,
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
    const moved = this.scene.sliders.filter(({ name }) => name in changes);
    const isPinning = moved.some(({ name }) => PINNING.includes(name) && changes[name] !== null);
    const held = {
      dataset: this.scene.dataset,
      ...this.held,
      ...(isPinning && { beta: this.wanted.beta }),
      ...changes,
    };
    if (moved.length) this.dropGhost();
    if (!this.isUncommitted) this.beforeGesture = this.changes;
    this.changes = { ...this.changes, ...held };
    Object.assign(this, { held: isLast ? {} : held, commitTimer: 0, isUncommitted: !isLast });
    const needsFit = "edits" in changes || moved.some(({ isOnPath }) => !isOnPath);
    if (isLast) this.send?.(held);
    else if (needsFit || !this.usablePath) this.send?.();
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

  /** Take back a gesture that the browser has cancelled. */
  cancel() {
    if (!this.isUncommitted) return;
    const changes = { ...this.beforeGesture };
    this.letGo();
    this.dropGhost();
    this.changes = changes;
    this.send?.();
    this.onChange();
  }

  /** Keep the present boundary in view during an edit, unless the user has pinned one. */
  keepGhost() {
    if (this.choices.pin && !this.hasGhost) return;
    this.choose({ pin: this.frame, pinnedScene: this.scene });
    this.hasGhost = true;
  }

  dropGhost() {
    if (this.hasGhost) this.choose({ pin: null, pinnedScene: null });
    this.hasGhost = false;
  }

  /** Forget a gesture that was cut short, as the stage left its page. */
  letGo() {
    clearTimeout(this.commitTimer);
    Object.assign(this, { changes: {}, held: {}, hand: null, isUncommitted: false, commitTimer: 0 });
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
