// β, γ and the reasonable fraction, with accuracy drawn along β, and Play.

import { accuracy, extent } from "./arithmetic.js";
import { GHOST } from "./decision.js";
import { changed, html, say, short, showIn, whole, write } from "./elements.js";
import { markOf } from "./marks.js";
import { accuracyAlong } from "./path.js";
import { ScreenPen } from "./pens.js";
import { Plot } from "./plot.js";

/** @typedef {import("./state.js").State} State */

const KEY_RUN_MS = 1000;
const PLAY_MS = 9000;

/** @type {(stops: number[], value: number) => number} */
function stopNear(stops, value) {
  const above = stops.findIndex((stop) => stop >= value);
  if (above < 0) return stops.length - 1;
  return value ** 2 < stops[above - 1] * stops[above] ? above - 1 : above;
}

export class Slider {
  /**
   * @param {State} state
   * @param {SliderSpec} spec
   * @param {() => void} onTouch
   */
  constructor(state, spec, onTouch) {
    const { name, label, ends, stops, low, high } = spec;
    this.spec = spec;
    this.isShare = name === "reasonable_fraction";
    let byKey = false;
    this.range = html("input", {
      type: "range",
      max: stops.length - 1,
      "aria-label": label,
      onkeydown: () => (byKey = true),
      onpointerdown: () => (byKey = false),
      oninput: () => {
        onTouch();
        state.move({ [name]: stops[this.range.valueAsNumber] });
      },
      // A drag that ends where it began fires no change, though it may have asked for fits on the way.
      onpointerup: () => setTimeout(() => state.isUncommitted && state.commit()),
      onchange: () => {
        if (!byKey) return state.commit();
        state.send?.();
        state.commitAfter(KEY_RUN_MS);
      },
      onblur: () => state.commitTimer && state.commit(),
    });
    this.typed = html("input", {
      type: "text",
      inputmode: "decimal",
      "aria-label": `Value of ${label}`,
      oninput: () => this.typed.setCustomValidity(""),
      onchange: () => {
        const value = this.read(this.typed.value);
        if (value >= low && value <= high) {
          onTouch();
          this.typed.defaultValue = this.typed.value;
          return state.commit({ [name]: value });
        }
        const [from, to, example] = [low, high, stops[stops.length >> 1]].map((each) => this.written(each));
        this.typed.setCustomValidity(say(state.scene.words.badNumber, { low: from, high: to, example }));
        this.typed.reportValidity();
      },
    });
    this.count = html("span");
    this.highEnd = html("span", {}, ends[1]);
    this.head = html("div", { class: "slider-head" }, html("b", {}, label), this.typed);
    this.state = state;
    this.automatic = html("button", {
      class: "automatic",
      onclick: () => {
        onTouch();
        state.commit(state.wanted.automatic ? { beta: state.wanted.beta } : { automatic: true });
      },
    });
    const named = html("div", { class: "ends aside" }, html("span", {}, ends[0]), this.count, this.highEnd);
    this.element = html("div", { class: "slider", "data-name": name }, this.head, this.range, named);
  }

  /**
   * A decimal comma is read too, but not where it could group thousands. A share above 1 is in percent.
   * @type {(text: string) => number}
   */
  read(text) {
    const bare = text.replace(/[%\s]/g, "").replaceAll("−", "-");
    const value = /^[1-9]\d{0,2},\d{3}$/.test(bare) ? Number.NaN : Number(bare.replace(",", "."));
    return this.isShare && (text.includes("%") || value > 1) ? Number((value / 100).toPrecision(12)) : value;
  }

  /** @type {(value: number) => string} */
  written(value) {
    return this.isShare ? `${short(100 * value, 10)}%` : short(value, 10);
  }

  /** @type {(value: number, look: Look) => void} */
  update(value, { frame, scene }) {
    const { stops } = this.spec;
    if (changed(this, [value])) {
      const stop = stopNear(stops, value);
      if (this.range.valueAsNumber !== stop) this.range.valueAsNumber = stop;
      this.range.setAttribute("aria-valuetext", this.written(value));
    }
    showIn(this.typed, this.written(value));
    const { automatic } = this.state.wanted;
    if (changed(this.automatic, [automatic, !this.state.send])) {
      // With no host to choose β, the button only marks the recipe's value.
      this.automatic.disabled = !this.state.send;
      this.automatic.hidden = !this.state.send && !automatic;
      this.automatic.ariaPressed = String(automatic);
      this.automatic.title = automatic ? scene.words.isAutomatic : scene.words.backToAutomatic;
      write(this.automatic, `${automatic ? "✓" : "↺"} ${scene.words.automatic}`);
    }
    if (this.isShare) write(this.count, `${whole(frame.reasonable)} of ${whole(scene.trainCount)}`);
  }
}

/** Accuracy along β: from the path, or else through the exact fits seen so far. */
export class Curve {
  /**
   * @param {State} state
   * @param {number[]} betas
   */
  constructor(state, betas) {
    this.state = state;
    this.betas = betas;
    this.pen = new ScreenPen();
    const label = "Training and test accuracy along β";
    this.element = html("div", { class: "curve", role: "img", "aria-label": label }, this.pen.canvas, this.pen.labels);
    this.size = { width: 0, height: 0 };
    /** @type {{beta: number, train: number, test: number}[]} */
    this.points = [];
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      state.onChange();
    }).observe(this.element);
  }

  /** @type {(look: Look, theme: Theme) => void} */
  update({ scene, frame, fit, pin, pinnedScene }, theme) {
    const { pen, betas, size } = this;
    const path = this.state.usablePath;
    const { beta, gamma, reasonable_fraction } = frame.values;
    if (!size.width || !changed(this, [frame, path, theme, size, pin])) return;
    if (changed(pen, [scene.modelId, path, gamma, reasonable_fraction, fit.regularizer])) {
      this.points = path
        ? accuracyAlong(
            scene,
            path,
            frame.values,
            betas.filter((_, at) => at % 2 === 0),
          )
        : [];
    }
    const now = { beta, train: frame.sllc.trainAccuracy, test: accuracy(frame.sllc, scene) };
    if (!path) this.points = [...this.points.filter((each) => each.beta !== beta), now].sort((a, b) => a.beta - b.beta);
    const cosine = scene.cosine ? accuracy(scene.cosine, scene) : now.test;
    const [low, high] = extent([cosine, ...this.points.flatMap(({ train, test }) => [train, test])]);
    const [bottom, top] = [Math.floor(20 * low - 0.2) / 20, Math.min(Math.ceil(20 * high) / 20, 1)];
    const along = (/** @type {number} */ value) => stopNear(betas, value);
    const plot = new Plot(pen, { width: size.width - 7, height: size.height }, theme);
    plot.frame([0, betas.length - 1], [bottom, top], [8 / theme.em, 0.5, 0.3]);
    /** @type {(value: number, share: number, fill: string) => void} */
    const dot = (value, share, fill) =>
      pen.mark(
        markOf({ symbol: "circle", size: 4, fill, stroke: theme.paper, width: 2 }),
        plot.x(along(value)),
        plot.y(share),
      );
    pen.redraw(size, () => {
      const { colour } = frame.sllc;
      const line = (/** @type {"train" | "test"} */ side) =>
        plot.through(this.points.map((each) => [along(each.beta), each[side]]));
      const level = plot.through(plot.ranges[0].map((x) => [x, cosine]));
      if (scene.cosine) pen.path(level, { stroke: scene.cosine.colour, width: 1.5, dash: [5, 5] });
      pen.path(line("train"), { stroke: colour, width: 1.5, dash: [0.1, 3.5] });
      pen.path(line("test"), { stroke: colour, width: 2 });
      if (pin && pinnedScene) dot(pin.values.beta, accuracy(pin.sllc, pinnedScene), GHOST.stroke);
      dot(beta, now.test, colour);
      for (const share of [bottom, top]) pen.text(`${Math.round(100 * share)}%`, 2, plot.y(share), { anchor: "end" });
    });
  }
}

/** Sweeps β from the class means down to a hard margin. */
export class Player {
  /**
   * @param {State} state
   * @param {number[]} betas
   */
  constructor(state, betas) {
    this.state = state;
    this.betas = betas;
    this.timer = 0;
    this.element = html("button", { class: "play", onclick: () => (this.timer ? this.finish() : this.play()) });
    this.stop();
  }

  play() {
    const { betas } = this;
    const started = performance.now();
    const step = () => {
      const left = Math.max(1 - (performance.now() - started) / PLAY_MS, 0);
      const beta = betas[Math.round(left * (betas.length - 1))];
      if (beta !== this.state.wanted.beta) this.state.move({ beta });
      if (left && this.element.isConnected) this.timer = requestAnimationFrame(step);
      else this.finish();
    };
    write(this.element, "■ Stop");
    step();
  }

  stop() {
    cancelAnimationFrame(this.timer);
    this.timer = 0;
    write(this.element, "▶ Play β");
  }

  /** The host has chosen β, which neither Play nor an unanswered move may overwrite. */
  giveWay() {
    for (const changes of [this.state.changes, this.state.held]) {
      delete changes.beta;
      delete changes.automatic;
    }
    if (this.timer) this.finish();
  }

  finish() {
    this.stop();
    this.state.commit();
  }
}
