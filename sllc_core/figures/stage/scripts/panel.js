// One picture on screen, and what a pointer or the keyboard does to it.

import { clamp, extent } from "./arithmetic.js";
import { changed, html, svg } from "./elements.js";
import { ScreenPen } from "./pens.js";
import { Plot } from "./plot.js";

/** @type {(corners: Pair[], x: number, y: number) => boolean} */
function encloses(corners, x, y) {
  const crossed = corners.filter(([x1, y1], at) => {
    const [x2, y2] = corners[(at + 1) % corners.length];
    return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
  });
  return crossed.length % 2 === 1;
}

export class Panel {
  /**
   * @param {import("./selection.js").RowSelection} state
   * @param {(row: number) => Node | string} labelOf for the tip
   */
  constructor(state, labelOf) {
    this.state = state;
    this.labelOf = labelOf;
    this.pen = new ScreenPen();
    this.trail = svg("polygon");
    this.tip = html("div", { class: "tip", hidden: "" });
    const attributes = { class: "picture", role: "group" };
    const trail = svg("svg", { class: "trail" }, this.trail);
    this.element = html("div", attributes, this.pen.canvas, this.pen.labels, trail, this.tip);
    this.size = { width: 0, height: 0 };
    this.zoomName = "";
    /** @type {Plot | null} */
    this.plot = null;
    /** @type {Pair[]} The pointer's places since it was pressed. */
    this.drag = [];
    this.wasDragged = false;
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      state.onChange();
    }).observe(this.element);
  }

  /**
   * Draw afresh, unless the inputs, the theme, the size and the user's choices are all as they were.
   * @type {(inputs: unknown[], zoomName: string, theme: Theme, draw: (plot: Plot) => void) => void}
   */
  paint(inputs, zoomName, theme, draw) {
    const { size } = this;
    const { choices } = this.state;
    if (!size.width || !changed(this, [theme.ink, theme.paper, theme.em, size, choices, ...inputs])) return;
    this.zoomName = zoomName;
    const plot = new Plot(this.pen, size, theme, choices.zooms[zoomName]);
    this.pen.redraw(size, () => draw(plot));
    this.plot = plot;
  }

  /** Let the pointer and the keyboard select and zoom. */
  listen() {
    const { element, state } = this;
    element.tabIndex = 0;
    element.onpointerdown = (event) => {
      this.drag = event.button ? [] : [this.placeOf(event)];
      this.wasDragged = false;
      element.setPointerCapture(event.pointerId);
    };
    element.onpointermove = (event) => (this.drag.length ? this.extendDrag(event) : this.hover(event));
    element.onpointerup = () => this.endDrag(this.wasDragged);
    element.onpointercancel = () => this.endDrag(false);
    element.onpointerleave = () => this.tip.toggleAttribute("hidden", true);
    element.onclick = (event) => {
      if (this.wasDragged) return;
      if (event.detail < 2) return state.pick(this.plot?.find(...this.placeOf(event)).row, event.shiftKey);
      state.undoPick();
      this.zoomTo([0, 1, 0, 1]);
    };
    element.onkeydown = (event) => this.press(event);
  }

  /** @type {(event: MouseEvent) => Pair} */
  placeOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {PointerEvent} event */
  hover(event) {
    if (event.pointerType === "touch") return;
    const [x, y] = this.placeOf(event);
    const { row, text = "" } = this.plot?.find(x, y) ?? {};
    this.tip.hidden = row === undefined && !text;
    this.tip.replaceChildren(...(row === undefined ? [] : [this.labelOf(row)]), text);
    const isLeft = event.clientX < innerWidth / 2 || (x < this.size.width / 2 && event.clientX < innerWidth - 300);
    const [left, right] = isLeft ? [`${x + 14}px`, ""] : ["", `${this.size.width - x + 14}px`];
    Object.assign(this.tip.style, { left, right, top: `${y + 14}px` });
    this.tip.style.maxWidth = `min(18em, ${(isLeft ? innerWidth - event.clientX : event.clientX) - 20}px)`;
    this.tip.style.translate = event.clientY > innerHeight - 120 ? "0 calc(-100% - 28px)" : "";
    if (row !== undefined) this.state.pointAt(row);
  }

  /** @param {PointerEvent} event */
  extendDrag(event) {
    const [[x1, y1], [x2, y2]] = [this.drag[0], this.placeOf(event)];
    this.wasDragged ||= Math.hypot(x2 - x1, y2 - y1) > 8;
    if (!this.wasDragged) return;
    if (this.state.choices.lasso) this.drag.push([x2, y2]);
    else
      this.drag = [
        [x1, y1],
        [x2, y1],
        [x2, y2],
        [x1, y2],
      ];
    this.trail.setAttribute("points", this.drag.join(" "));
    this.tip.hidden = true;
  }

  /** @param {boolean} counts */
  endDrag(counts) {
    const { plot, drag } = this;
    this.drag = [];
    this.trail.removeAttribute("points");
    if (!counts || !plot || !drag.length) return;
    if (this.state.choices.lasso) {
      this.state.select(plot.targets.filter(({ x, y }) => encloses(drag, x, y)).map(({ row }) => row));
      return;
    }
    const shares = drag.map((place) => plot.shares(...place));
    this.zoomWithin([0, 1].map((axis) => extent(shares.map((each) => clamp(each[axis], 0, 1)))));
  }

  /**
   * An axis along which the pointer hardly moved keeps its range.
   * @param {Pair[]} shares of what is in view
   */
  zoomWithin(shares) {
    const zoom = this.plot?.zoom ?? [];
    this.zoomTo(
      shares.flatMap(([from, to], axis) => {
        const [low, high] = zoom.slice(2 * axis);
        const isTooSmall = to - from < 0.04 || (to - from) * (high - low) < 1e-3;
        return isTooSmall ? [low, high] : [from, to].map((share) => clamp(low + share * (high - low), 0, 1));
      }),
    );
  }

  /** @param {number[]} zoom */
  zoomTo(zoom) {
    this.state.choose({ zooms: { ...this.state.choices.zooms, [this.zoomName]: zoom } });
  }

  /**
   * Arrows walk through the rows from left to right, Enter makes an anchor, + and − zoom, and Escape clears.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const { state, plot } = this;
    if (!plot || event.ctrlKey || event.metaKey || event.altKey) return;
    const targets = plot.targets.toSorted((first, second) => first.x - second.x);
    const rows = [...new Set(targets.map(({ row }) => row))];
    const { current } = state.choices;
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const reach = { "+": 0.25, "=": 0.25, "-": 1 }[event.key];
    if (step && rows.length) {
      const at = current === null ? -1 : rows.indexOf(current);
      state.select([rows[clamp(at + step, 0, rows.length - 1)]]);
    } else if (reach) {
      const target = targets.find(({ row }) => row === current);
      const centre = target ? plot.shares(target.x, target.y) : [0.5, 0.5];
      this.zoomWithin(centre.map((share) => [share - reach, share + reach]));
    } else if (event.key === "Enter" && current !== null) state.anchorAt(current);
    else if (event.key === "Escape") state.clear();
    else return;
    event.preventDefault();
  }
}
