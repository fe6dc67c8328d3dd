// A slide's controls. Each moves between stops, and a stop sets some of the link's values.

import { changed, html, write } from "../../figures/stage/scripts/elements.js";
import { ignoreSwipes } from "../../figures/stage/scripts/sliders.js";
import { button } from "./words.js";

const FRAME_MS = 350;
const KEY_RUN_MS = 600;

/** @type {(spec: ControlSpec, values: Place) => number} */
const exactStop = ({ stops }, values) =>
  stops.findIndex((stop) => Object.keys(stop).every((name) => stop[name] === values[name]));

/**
 * Find the stop at these values, or else the one nearest in number. Gives −1 if there is neither.
 * @type {(spec: ControlSpec, values: Place) => number}
 */
function nearestStop(spec, values) {
  const exact = exactStop(spec, values);
  // A dragged point's value is several numbers.
  const numbers = (/** @type {Place} */ place) => place[spec.name]?.split("_").map(Number.parseFloat) ?? [Number.NaN];
  const wanted = numbers(values);
  const gaps = spec.stops.map((stop) => Math.hypot(...numbers(stop).map((each, at) => each - wanted[at])));
  return exact < 0 ? gaps.indexOf(Math.min(...gaps.filter(Number.isFinite))) : exact;
}

/**
 * Give the choice nearest to a link's that the controls can reach.
 * @type {(slide: SlideSpec, choice: Place) => Place}
 */
export function snapped({ controls, start }, choice) {
  const stops = controls.map((spec) => spec.stops[nearestStop(spec, { ...start, ...choice })] ?? {});
  return Object.fromEntries(stops.flatMap(Object.entries).filter(([name, text]) => text !== start[name]));
}

export class Control {
  at = 0;
  /** While it plays, or until a run of key presses counts as a release. */
  timer = 0;
  isPlaying = false;
  value = html("output");
  play = button("", () => this.playOrPause(), "course-main");

  /**
   * @param {ControlSpec} spec
   * @param {(stop: Place, isHeld?: boolean) => void} move
   * @param {() => boolean} isBusy
   */
  constructor(spec, move, isBusy) {
    const { label, look, stops, texts } = spec;
    this.spec = spec;
    this.move = move;
    this.isBusy = isBusy;
    this.buttons = look === "buttons" ? texts.map((text, at) => button(text, () => move(stops[at]))) : [];
    this.input =
      look === "switch"
        ? html("input", { type: "checkbox", onchange: () => move(stops[Number(this.input.checked)]) })
        : this.range();
    const name = html("b", {}, label);
    const parts = {
      slider: () => [name, this.value, this.input],
      player: () => [this.play, html("div", {}, name, this.value, this.input)],
      buttons: () => [name, html("div", { role: "group", "aria-label": label }, ...this.buttons)],
      switch: () => [html("label", {}, this.input, name)],
      point: () => [], // it is dragged in the picture
    }[look]();
    this.element = html("div", { class: `course-${look}` }, ...parts);
    this.stop();
  }

  range() {
    const { label, stops } = this.spec;
    /** @type {number | null} Where it stood when it was pressed. */
    let pressedAt = null;
    const range = html("input", {
      type: "range",
      max: stops.length - 1,
      "aria-label": label,
      oninput: () => {
        this.stop();
        this.move(stops[range.valueAsNumber], true);
        if (pressedAt === null) this.timer = setTimeout(() => this.move({}), KEY_RUN_MS);
      },
      onpointerdown: () => (pressedAt = this.at),
      onpointerup: () => {
        pressedAt = null;
        // A tap's input comes after this.
        setTimeout(() => {
          this.stop();
          this.move({});
          if (range.closest("[data-presenter]")) range.blur(); // the arrows step through slides again
        });
      },
    });
    ignoreSwipes(range, () => {
      if (pressedAt !== null && pressedAt !== this.at) this.move(stops[pressedAt]);
      pressedAt = null;
    });
    return range;
  }

  /** @type {(values: Place, automatic: Place) => void} */
  show(values, automatic) {
    const { spec, input } = this;
    const exact = exactStop(spec, values);
    const chosen = exact < 0 && values[spec.name] === "auto" && automatic[spec.name];
    const text = chosen ? `${chosen} (auto)` : (spec.texts[exact] ?? values[spec.name]);
    this.at = Math.max(nearestStop(spec, chosen ? { ...values, [spec.name]: chosen } : values), 0);
    if (!changed(this, [exact, text])) return;
    this.buttons.forEach((each, at) => (each.ariaPressed = String(at === exact)));
    if (spec.look === "switch") input.checked = exact === 1;
    else if (input.valueAsNumber !== this.at) input.valueAsNumber = this.at;
    if (spec.look !== "switch") input.ariaValueText = text;
    write(this.value, text ?? "");
  }

  playOrPause() {
    const { stops } = this.spec;
    const pause = () => {
      this.stop();
      this.move({});
    };
    if (this.isPlaying) return pause();
    this.stop();
    this.isPlaying = true;
    write(this.play, "Pause");
    const step = () => {
      if (!this.element.isConnected) return this.stop();
      if (!this.isBusy()) this.move(stops[(this.at + 1) % stops.length], true);
      if (this.at < stops.length - 1) this.timer = setTimeout(step, FRAME_MS);
      else pause();
    };
    step();
  }

  stop() {
    clearTimeout(this.timer);
    this.isPlaying = false;
    write(this.play, "Play");
  }
}
