// One drawing of one picture: its scales and axes, and where each row came to lie.

import { extent, least } from "./arithmetic.js";
import { DIVERGING_BAR, MUTED } from "./colours.js";
import { cut, short } from "./elements.js";

/** @type {(box: Box) => string} */
export const rectangle = ({ x, y, width, height }) => `M${x},${y}h${width}v${height}h${-width}Z`;

/** @type {(values: Iterable<number>, share?: number) => Pair} */
export function padded(values, share = 0.07) {
  const [low, high] = extent(values);
  const pad = high - low > 1e-5 * Math.abs(high) ? share * (high - low) : Math.abs(high) || 1;
  return [low - pad, high + pad];
}

/** @type {(range: Pair, room: number) => number[]} */
function ticks([low, high], room) {
  const rough = (high - low) / Math.max(room, 4);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

export class Plot {
  /**
   * @param {Pen} pen
   * @param {{width: number, height: number}} size
   * @param {Theme} theme
   * @param {number[]} zoom
   */
  constructor(pen, { width, height }, theme, zoom = [0, 1, 0, 1]) {
    this.pen = pen;
    this.theme = theme;
    this.zoom = zoom;
    this.outer = { x: 0, y: 0, width, height };
    this.box = this.outer;
    /** @type {Pair[]} What is in view, after the zoom. */
    this.ranges = [];
    /** @type {{row: number, x: number, y: number}[]} The rows that can be clicked. */
    this.targets = [];
    /** @type {(x: number, y: number) => {row?: number, text?: string}} What lies at a place. */
    this.find = (x, y) => {
      const distance = (/** @type {{x: number, y: number}} */ target) => Math.hypot(target.x - x, target.y - y);
      const nearest = least(this.targets, distance);
      return nearest && distance(nearest) < 1.6 * theme.em ? { row: nearest.row } : {};
    };
  }

  /**
   * Set the whole ranges, and the margins in ems: left, top and bottom.
   * @type {(x: Pair, y: Pair, margins?: number[]) => void}
   */
  frame(x, y, margins = [3.1, 0.2, 2.3]) {
    const [left, top, bottom] = margins.map((each) => Math.round(each * this.theme.em));
    const [width, height] = [this.outer.width - left - 1, this.outer.height - top - bottom];
    this.box = { x: left, y: top, width: Math.max(width, 1), height: Math.max(height, 1) };
    this.ranges = [x, y].map(([low, high], axis) => {
      const [from, to] = this.zoom.slice(2 * axis);
      return [low + from * (high - low), low + to * (high - low)];
    });
  }

  /** @type {(value: number) => number} */
  x(value) {
    const range = this.ranges[0];
    return this.box.x + ((value - range[0]) / (range[1] - range[0])) * this.box.width;
  }

  /** @type {(value: number) => number} */
  y(value) {
    const range = this.ranges[1];
    return this.box.y + ((range[1] - value) / (range[1] - range[0])) * this.box.height;
  }

  /**
   * A place as shares of the box, from its lower left corner.
   * @type {(x: number, y: number) => Pair}
   */
  shares(x, y) {
    return [(x - this.box.x) / this.box.width, 1 - (y - this.box.y) / this.box.height];
  }

  /**
   * A place in the axes' units.
   * @type {(x: number, y: number) => Pair}
   */
  valuesAt(x, y) {
    const shares = this.shares(x, y);
    const [across, up] = this.ranges.map(([low, high], axis) => low + shares[axis] * (high - low));
    return [across, up];
  }

  /** @type {(x: number, y: number) => boolean} */
  contains(x, y) {
    const { box } = this;
    return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
  }

  /**
   * The line and column at a place, in a picture of count × count cells.
   * @type {(x: number, y: number, count: number) => Pair | null}
   */
  cellAt(x, y, count) {
    const [column, fromBottom] = this.valuesAt(x, y).map((value) => Math.min(Math.floor(value), count - 1));
    return this.contains(x, y) ? [count - 1 - fromBottom, column] : null;
  }

  /** @type {(left: number, right: number, bottom: number, top: number) => Box} */
  area(left, right, bottom, top) {
    return {
      x: this.x(left),
      y: this.y(top),
      width: this.x(right) - this.x(left),
      height: this.y(bottom) - this.y(top),
    };
  }

  /**
   * The path through some points, given in the axes' units.
   * @type {(points: number[][]) => string}
   */
  through(points) {
    return `M${points.map(([x, y]) => `${this.x(x).toFixed(1)},${this.y(y).toFixed(1)}`).join("L")}`;
  }

  /** @param {() => void} draw */
  inside(draw) {
    this.pen.clipped(this.box, draw);
    this.pen.path(rectangle({ ...this.box, x: this.box.x + 0.5, y: this.box.y + 0.5 }), {
      stroke: MUTED,
      opacity: 0.45,
    });
  }

  /**
   * How many letters fit in so many pixels.
   * @type {(text: Parameters<typeof cut>[0], pixels: number) => string}
   */
  fitted(text, pixels) {
    const letter = typeof text === "string" ? 0.5 : 0.58; // a class's name is bold
    return cut(text, Math.floor(pixels / (letter * this.theme.em)));
  }

  /**
   * An axis with no name has no ticks either.
   * @type {(xName: string, yName?: string, yWritten?: (value: number) => string) => void}
   */
  axes(xName, yName = "", yWritten = short) {
    const { box, pen } = this;
    const { em } = this.theme;
    const bottom = box.y + box.height;
    for (const value of ticks(this.ranges[0], box.width / (3.4 * em))) {
      const x = this.x(value);
      pen.path(`M${x},${bottom}v3`, { stroke: MUTED });
      if (x < this.outer.width - em) pen.text(short(value, 5), x, bottom + 0.75 * em);
    }
    pen.text(this.fitted(xName, box.width), box.x + box.width / 2, bottom + 1.7 * em);
    for (const value of yName ? ticks(this.ranges[1], box.height / (2.6 * em)) : []) {
      const y = this.y(value);
      pen.path(`M${box.x},${y}h-3`, { stroke: MUTED });
      const text = yWritten(value).replace(/^(−?)0\.(?=\d\d)/, "$1.");
      const meetsName = text.length > 4 && Math.abs(y - box.y - box.height / 2) < (0.25 * yName.length + 0.6) * em;
      if (y > 0.5 * em && !meetsName) pen.text(text, box.x - 4, y, { anchor: "end" });
    }
    pen.text(this.fitted(yName, box.height), 0.45 * em, box.y + box.height / 2, { upright: true });
  }

  /**
   * A remark above the box, which needs a top margin of 1.3.
   * @param {string} text
   */
  note(text) {
    const { width } = this.outer;
    this.pen.text(this.fitted(text, 1.12 * width), width, 0.55 * this.theme.em, { anchor: "end" });
  }

  /**
   * The key of the purple and green scale, under the box.
   * @type {(low: string, high: string) => void}
   */
  colourKey(low, high) {
    const { x, y, width, height } = this.box;
    const { em } = this.theme;
    const [start, end] = [low, high].map((text) => (0.52 * text.length + 0.4) * em);
    const middle = y + height + 0.85 * em;
    this.pen.text(low, x, middle, { anchor: "start" });
    this.pen.text(high, x + width, middle, { anchor: "end" });
    this.pen.image(
      DIVERGING_BAR,
      { x: x + start, y: middle - 0.3 * em, width: width - start - end, height: 0.6 * em },
      true,
    );
  }
}
