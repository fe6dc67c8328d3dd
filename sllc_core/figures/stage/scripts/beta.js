// What β's slider has beyond the others: accuracy drawn along it, and Play.

import { accuracy, extent } from "./arithmetic.js";
import { GHOST } from "./decision.js";
import { changed, html, write } from "./elements.js";
import { markOf } from "./marks.js";
import { accuracyAlong } from "./path.js";
import { ScreenPen } from "./pens.js";
import { Plot } from "./plot.js";
import { stopNear } from "./sliders.js";

/** @typedef {import("./state.js").State} State */

const PLAY_MS = 9000;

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
    for (const changes of [this.state.changes, this.state.held]) delete changes.beta;
    if (this.timer) this.finish();
  }

  finish() {
    this.stop();
    this.state.commit();
  }
}
