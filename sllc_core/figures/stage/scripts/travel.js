// Each row's way from its place in cosine's map to its place in SLLC's, which shows why that is a line.

import { clamp, remembered } from "./arithmetic.js";
import { mapOf } from "./map.js";
import { drawRows, marksOf } from "./marks.js";

/** @typedef {import("./steps.js").StepPanel} StepPanel */
/** @typedef {import("./plot.js").Plot} Plot */

const TRAVEL_MS = 2400;

/** @type {(share: number, from: number, to: number) => number} */
function eased(share, from, to) {
  const part = clamp((share - from) / (to - from), 0, 1);
  return part * part * (3 - 2 * part);
}

const sharesByRow = remembered(
  (/** @type {Plot} */ plot) => new Map(plot.targets.map(({ row, x, y }) => [row, plot.shares(x, y)])),
);

export class Travel {
  /**
   * @param {StepPanel} from
   * @param {StepPanel} to
   */
  constructor(from, to) {
    this.from = from;
    this.to = to;
    /** @type {{started: number, frame: Frame, start: Plot, end: Plot} | null} */
    this.trip = null;
  }

  /** @param {Frame} frame */
  begin(frame) {
    const [start, end] = [this.from.plot, this.trip?.end ?? this.to.plot];
    if (matchMedia("(prefers-reduced-motion: reduce)").matches || !start || !end) return;
    this.trip = { started: performance.now(), frame, start, end };
    this.to.state.onChange();
  }

  /**
   * Draw the rows on their way, and say whether they still are. On a line they first meet it, and then pile up.
   * @type {(look: Look, theme: Theme) => boolean}
   */
  draw(look, theme) {
    const share = this.trip ? (performance.now() - this.trip.started) / TRAVEL_MS : 1;
    if (!this.trip || share >= 1 || look.frame !== this.trip.frame) {
      this.trip = null;
      return false;
    }
    const { start, end } = this.trip;
    const [starts, ends] = [start, end].map(sharesByRow);
    const isLine = Boolean(mapOf(look, look.frame.sllc)?.isLine);
    const [along, risen] = isLine ? [eased(share, 0.1, 0.6), eased(share, 0.75, 1)] : [eased(share, 0.1, 1), 1];
    const line = end.shares(0, end.y(0))[1];
    const rows = [...ends.keys()].filter((row) => starts.has(row) && !look.scene.rows.isTest[row]);
    this.to.paint([share], "travel", theme, (plot) => {
      Object.assign(plot, { box: end.box, ranges: [0, 1].map(() => [0, 1]) });
      const place = (/** @type {number} */ row) => {
        const [[x1, y1], [x2, y2]] = [starts.get(row) ?? [-1, -1], ends.get(row) ?? [-1, -1]];
        return [x1 + along * (x2 - x1), y1 + along * (line + risen * (y2 - line) - y1)];
      };
      plot.inside(() => drawRows(plot, look, marksOf(look, look.frame.sllc, { verdict: false }), place, rows));
      if (isLine) plot.note(look.scene.words.onOneLine);
    });
    this.to.state.onChange();
    return true;
  }
}
