// Misses against false alarms: a threshold that is dragged over the scores or along the ROC curve.

import { least, upTo } from "./arithmetic.js";
import { MUTED } from "./colours.js";
import { changed, html, percent, rebuild, say, short, svg, whole, write } from "./elements.js";

/** @type {(part: number, all: number) => string} */
const shareOf = (part, all) => (all ? percent(part / all) : "–");

/** @type {(kind: string, ...children: SVGElement[]) => SVGElement} */
const unitSquare = (kind, ...children) =>
  svg("svg", { class: kind, viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, ...children);

export class Threshold {
  /** @param {Tell} tell */
  constructor(tell) {
    /** @type {ThresholdData | null} */
    this.data = null;
    this.isHeld = false;
    this.release = () => {
      this.isHeld = false;
      tell("threshold", { model: this.data?.model, value: this.data?.stops[this.at] });
    };
    const oninput = () => {
      this.isHeld = true;
      this.draw();
    };
    this.range = html("input", { type: "range", "aria-label": "Threshold", oninput, onchange: this.release });
    this.value = html("b");
    this.reset = html("button", {
      onclick: () => {
        this.moveTo(this.data?.stops.indexOf(0) ?? 0);
        this.release();
      },
    });
    this.sought = html("select", { "aria-label": "The class to find", onchange: () => this.draw() });
    this.lanes = html("div", { class: "lanes" });
    this.ticks = html("div", { class: "ticks aside" });
    this.rates = html("p", { class: "rates" });
    this.curve = html("div", { class: "roc" });
    this.area = html("div", { class: "aside" });
    this.sentence = html("p", { class: "aside" });
    this.rocBox = html("div", {}, this.area, this.curve);
    const head = html("div", { class: "head" }, this.value, this.reset, this.sought);
    const scores = html("div", {}, head, this.lanes, this.range, this.ticks, this.rates);
    const pair = html("div", { class: "pair" }, scores, this.rocBox);
    this.element = html("div", { class: "sllc-panel threshold" }, pair, this.sentence);
    this.follow(this.lanes, (data, at, x) => Math.abs(place(data, data.stops[at]) - x));
    this.follow(this.curve, (data, at, x, y) => {
      const [across, down] = this.rocPoint(data, at);
      return Math.hypot(across - x, down - y);
    });
  }

  get at() {
    return this.range.valueAsNumber;
  }

  /** @param {number} at */
  moveTo(at) {
    this.range.valueAsNumber = at;
    this.draw();
  }

  /**
   * A drag on the picture takes the stop that is nearest the pointer. x and y are shares of the picture.
   * @type {(picture: HTMLElement, distance: (data: ThresholdData, at: number, x: number, y: number) => number) => void}
   */
  follow(picture, distance) {
    picture.onpointerdown = picture.onpointermove = (event) => {
      if (event.type === "pointerdown") picture.setPointerCapture(event.pointerId);
      const { data } = this;
      if (!data || !picture.hasPointerCapture(event.pointerId)) return;
      const { left, top, width, height } = picture.getBoundingClientRect();
      const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
      this.isHeld = true;
      this.moveTo(least(upTo(data.stops.length), (at) => distance(data, at, x, y)));
    };
    picture.onlostpointercapture = this.release;
  }

  /** @param {ThresholdData} data */
  show(data) {
    const { stops, classes, words, threshold } = data;
    this.data = data;
    this.range.max = String(stops.length - 1);
    if (changed(this.range, [data.model, threshold, stops.join()]) && !this.isHeld) {
      this.range.valueAsNumber = stops.indexOf(threshold);
    }
    rebuild(this.sought, [JSON.stringify(classes)], () =>
      classes.map(({ name }, at) => new Option(say(words.sought, { name }), "", false, at === data.rarer)),
    );
    this.sought.hidden = this.rocBox.hidden = data.above.length < 2;
    write(this.reset, words.reset);
    write(this.area, words.area);
    write(this.sentence, words.sentence);
    this.ticks.replaceChildren(...classes.map(({ name }, at) => tick(say(words.called, { name }), at)));
    this.draw();
  }

  /**
   * The false alarms' share from the left, and the misses' from the top.
   * @type {(data: ThresholdData, at: number) => Pair}
   */
  rocPoint(data, at) {
    const sought = this.sought.selectedIndex;
    const wrong = (/** @type {number} */ label) => called(data, label, at)[1 - label] / data.above[label][0];
    return [wrong(1 - sought), wrong(sought)];
  }

  draw() {
    const { data, at } = this;
    if (!data) return;
    const { stops, words, above, marked } = data;
    const text = short(stops[at], 6);
    write(this.value, `${words.threshold} ${text}`);
    this.range.ariaValueText = text;
    this.reset.hidden = !stops[at];
    const rule = (/** @type {string} */ kind, /** @type {number} */ score, name = "") =>
      html("div", { class: kind, style: `left: ${100 * place(data, score)}%` }, name);
    this.lanes.replaceChildren(
      ...above.map((_, label) => this.lane(data, label)),
      rule("origin", 0),
      ...(marked ? [rule("marked aside", marked.score, marked.name)] : []),
      rule("cut", stops[at]),
    );
    if (above.length < 2) return write(this.rates, "");
    const sought = this.sought.selectedIndex;
    const [own, other] = [called(data, sought, at), called(data, 1 - sought, at)];
    const rates = {
      recall: shareOf(own[sought], above[sought][0]),
      precision: shareOf(own[sought], own[sought] + other[sought]),
      accuracy: shareOf(own[sought] + other[1 - sought], above[0][0] + above[1][0]),
    };
    write(this.rates, say(words.rates, rates));
    const points = stops.map((_, stop) => this.rocPoint(data, stop)).join(" ");
    const [x, y] = this.rocPoint(data, at);
    this.curve.replaceChildren(
      unitSquare(
        "line",
        svg("path", { d: "M0,1L1,0", stroke: MUTED, "stroke-dasharray": 3 }),
        svg("polyline", { points, stroke: data.classes[sought].colour, "stroke-width": 2.5 }),
      ),
      html("i", { style: `left: ${100 * x}%; top: ${100 * y}%` }),
      html("span", { class: "aside across" }, `${words.falseAlarms} ${percent(x)} →`),
      html("span", { class: "aside up" }, `${words.found} ${percent(1 - y)} →`),
    );
  }

  /**
   * One true class's scores, with its counts on either side of the line. Its errors are drawn in full colour.
   * @type {(data: ThresholdData, label: number) => HTMLElement}
   */
  lane(data, label) {
    const { bins, classes, words, above, stops } = data;
    const [counts, isLabelled] = [bins[label], bins.length > 1];
    const most = Math.max(...counts);
    const d = counts.map((count, bin) => `M${bin / counts.length},1v${-count / most}h${0.92 / counts.length}V1`);
    const cut = 100 * place(data, stops[this.at]);
    const [right, wrong] =
      label === this.sought.selectedIndex ? [words.found, words.missed] : [words.cleared, words.falseAlarms];
    const sides = called(data, label, this.at).map((count, side) => {
      const isRight = isLabelled && side === label;
      const fill = classes[isLabelled ? label : side].colour;
      const piles = unitSquare("piles", svg("path", { d: d.join(""), fill, opacity: isRight ? 0.35 : 1 }));
      piles.style.clipPath = side ? `inset(0 0 0 ${cut}%)` : `inset(0 ${100 - cut}% 0 0)`;
      const mistake = count === 1 && wrong === words.falseAlarms ? words.falseAlarm : wrong;
      const name = isLabelled ? (isRight ? right : mistake) : classes[side].name;
      return [html(isRight ? "span" : "b", {}, `${whole(count)} ${name}`), piles];
    });
    const name = isLabelled ? say(words.is, { count: whole(above[label][0]), name: classes[label].name }) : "";
    const counted = html("div", { class: "counts" }, sides[0][0], html("span", { class: "aside" }, name), sides[1][0]);
    return html("div", { class: "lane" }, sides[0][1], sides[1][1], counted);
  }
}

/** @type {(text: string, side: number) => HTMLElement} */
const tick = (text, side) => html("span", {}, side ? `${text} →` : `← ${text}`);

/** @type {(data: ThresholdData, score: number) => number} */
const place = ({ stops }, score) => (score - stops[0]) / (stops[stops.length - 1] - stops[0]);

/**
 * How many of a true class's rows are called the first class, and how many the second.
 * @type {(data: ThresholdData, label: number, at: number) => Pair}
 */
const called = ({ above }, label, at) => [above[label][0] - above[label][at], above[label][at]];
