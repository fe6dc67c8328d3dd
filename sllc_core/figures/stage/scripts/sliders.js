// A slider of the stage, with its value in a box, and the way back to the recipe's.

import { changed, html, say, short, showIn, whole, write } from "./elements.js";

/** @typedef {import("./state.js").State} State */

const KEY_RUN_MS = 1000;

/** @type {(stops: number[], value: number) => number} */
export function stopNear(stops, value) {
  const above = stops.findIndex((stop) => stop >= value);
  if (above < 0) return stops.length - 1;
  return value ** 2 < stops[above - 1] * stops[above] ? above - 1 : above;
}

/**
 * Hold back a range's input until a touch proves to be a drag or a tap, since it may be a swipe that scrolls.
 * `onCancel` is called if the browser then takes the touch away.
 * @type {(range: HTMLInputElement, onCancel?: () => void) => void}
 */
export function ignoreSwipes(range, onCancel = () => {}) {
  /** @type {{x: number, value: string, isDecided: boolean} | null} */
  let touch = null;
  let isSwipe = false;
  const decide = () => {
    if (!touch || touch.isDecided) return;
    touch.isDecided = true;
    if (range.value !== touch.value) range.dispatchEvent(new Event("input", { bubbles: true }));
  };
  range.addEventListener("pointerdown", ({ pointerType, clientX }) => {
    touch = pointerType === "touch" ? { x: clientX, value: range.value, isDecided: false } : null;
    isSwipe = false;
  });
  range.addEventListener("keydown", () => ([touch, isSwipe] = [null, false]));
  range.addEventListener("pointermove", ({ clientX }) => touch && Math.abs(clientX - touch.x) > 12 && decide());
  range.addEventListener("pointerup", decide);
  range.addEventListener("pointercancel", () => {
    isSwipe = Boolean(touch);
    if (touch) range.value = touch.value;
    onCancel();
  });
  const hold = (/** @type {Event} */ event) => {
    if (touch && isSwipe) range.value = touch.value;
    if (touch && (isSwipe || !touch.isDecided)) event.stopImmediatePropagation();
  };
  for (const name of ["input", "change"]) range.addEventListener(name, hold, { capture: true });
}

export class Slider {
  /**
   * @param {State} state
   * @param {SliderSpec} spec
   * @param {() => void} onTouch
   */
  constructor(state, spec, onTouch) {
    const { name, label, help, ends } = spec;
    this.state = state;
    this.spec = spec;
    this.stops = spec.stops;
    this.isShare = name === "reasonable_fraction";
    let byKey = false;
    this.range = html("input", {
      type: "range",
      "aria-label": label,
      onkeydown: () => (byKey = true),
      onpointerdown: () => (byKey = false),
      oninput: () => {
        onTouch();
        state.move({ [name]: this.stops[this.range.valueAsNumber] });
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
    ignoreSwipes(this.range, () => state.cancel());
    this.typed = html("input", {
      type: "text",
      inputmode: "decimal",
      "aria-label": `Value of ${label}`,
      oninput: () => this.typed.setCustomValidity(""),
      onchange: () => this.takeTyped(onTouch),
      onblur: () => {
        this.typed.value = this.typed.defaultValue;
        this.typed.setCustomValidity("");
      },
    });
    this.count = html("span");
    this.highEnd = html("span", {}, ends[1]);
    this.head = html("div", { class: "slider-head" }, html("b", { title: help }, label), this.typed);
    this.automatic = html("button", {
      class: "automatic",
      onclick: () => {
        onTouch();
        state.commit({ [name]: state.isAutomatic(name) ? state.wanted[name] : null });
      },
    });
    const middle = html("span", {}, this.count, spec.hasAuto ? this.automatic : "");
    this.ends = html("div", { class: "ends aside" }, html("span", {}, ends[0]), middle, this.highEnd);
    this.element = html("div", { class: "slider", "data-name": name }, this.head, this.range, this.ends);
  }

  /** @param {() => void} onTouch */
  takeTyped(onTouch) {
    const { state, stops, typed } = this;
    const { name, low, high, isWhole } = this.spec;
    const value = this.read(typed.value);
    if (value >= low && value <= high && (!isWhole || Number.isInteger(value))) {
      const taken = state.limits.stops[name] ? stops[stopNear(stops, value)] : value;
      onTouch();
      typed.value = typed.defaultValue = this.written(taken);
      return state.commit({ [name]: taken });
    }
    const [from, to, example] = [low, high, stops[stops.length >> 1]].map((each) => this.written(each));
    typed.setCustomValidity(say(state.scene.words.badNumber, { low: from, high: to, example }));
    if (typed.matches(":focus")) typed.reportValidity();
  }

  /**
   * A decimal comma is read too, but not where it could group thousands. A share above 1 is in percent.
   * @type {(text: string) => number}
   */
  read(text) {
    const bare = text.replace(/[%\s]/g, "").replaceAll("−", "-");
    const value = !bare || /^[1-9]\d{0,2},\d{3}$/.test(bare) ? Number.NaN : Number(bare.replace(",", "."));
    return this.isShare && (text.includes("%") || value > 1) ? Number((value / 100).toPrecision(12)) : value;
  }

  /** @type {(value: number) => string} */
  written(value) {
    return this.isShare ? `${short(100 * value, 10)}%` : short(value, 10);
  }

  /**
   * σ is in the columns' units if they are not scaled, so its track moves to a value that lies beyond it.
   * @type {(value: number) => number[]}
   */
  stopsAround(value) {
    const { name, stops } = this.spec;
    const reaches = (/** @type {number[]} */ each) => value >= each[0] && value <= each[each.length - 1];
    if (name !== "sigma" || this.state.limits.stops.sigma) return this.state.limits.stops[name] ?? stops;
    if (this.state.isUncommitted || reaches(stops)) return this.state.isUncommitted ? this.stops : stops;
    const moved = stops.map((stop) => Number(`${stop}e${Math.round(Math.log10(value))}`));
    return moved.filter((stop) => stop >= this.spec.low && stop <= this.spec.high);
  }

  /** @param {Look} look */
  update({ frame, fit, scene }) {
    const { state, range } = this;
    const { name } = this.spec;
    const value = state.wanted[name];
    const canMove = Boolean(state.send || (state.usablePath && this.spec.isOnPath));
    if (changed(range, [value === null, canMove])) {
      range.disabled = this.typed.disabled = !canMove;
      this.element.hidden = value === null;
      // With no host, it can only tell its value.
      range.hidden = this.ends.hidden = !canMove && !this.spec.isOnPath;
    }
    if (value === null) return;
    if (changed(this, [value, state.limits])) {
      this.stops = this.stopsAround(value);
      const stop = stopNear(this.stops, value);
      if (Number(range.max) !== this.stops.length - 1) range.max = String(this.stops.length - 1);
      if (range.valueAsNumber !== stop) range.valueAsNumber = stop;
      range.setAttribute("aria-valuetext", this.written(value));
    }
    showIn(this.typed, this.written(value));
    const automatic = state.isAutomatic(name);
    if (changed(this.automatic, [automatic, !state.send])) {
      // With no host to choose a value, the button only marks the recipe's.
      this.automatic.disabled = !state.send;
      this.automatic.hidden = !state.send && !automatic;
      this.automatic.ariaPressed = String(automatic);
      this.automatic.title = automatic ? scene.words.isAutomatic : scene.words.backToAutomatic;
      write(this.automatic, `${automatic ? "✓" : "↺"} ${scene.words.automatic}`);
    }
    if (this.isShare) write(this.count, `${whole(frame.reasonable)} of ${whole(scene.trainCount)}`);
    if (name !== "n_components") return;
    const isShort = !fit.isDraft && (fit.components ?? 0) < (fit.values.n_components ?? 0);
    write(this.highEnd, isShort ? say(scene.words.fewerComponents, { count: fit.components ?? 0 }) : this.spec.ends[1]);
  }
}
