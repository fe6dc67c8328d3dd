// Misses against false alarms: a threshold that is dragged, typed, or set from a wanted recall or from costs.

import { clamp, least, upTo } from "./arithmetic.js";
import { MUTED } from "./colours.js";
import { changed, html, percent, rebuild, say, short, showIn, svg, whole, write } from "./elements.js";

const KEY_RUN_MS = 500;

/** @type {(part: number, all: number) => string} */
const shareOf = (part, all) => (all ? percent(part / all) : "–");

/** @type {(kind: string, ...children: SVGElement[]) => SVGElement} */
const unitSquare = (kind, ...children) =>
  svg("svg", { class: kind, viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, ...children);

export class Threshold {
  /** @param {Tell} tell */
  constructor(tell) {
    this.tell = tell;
    /** @type {ThresholdData | null} */
    this.data = null;
    this.value = 0;
    this.isHeld = false;
    /** Whether the host's next threshold is its answer to a recall or a cost. */
    this.awaitsRule = false;
    this.timer = 0;
    let byKey = false;
    this.range = html("input", {
      type: "range",
      "aria-label": "Threshold",
      onkeydown: () => (byKey = true),
      onpointerdown: () => (byKey = false),
      oninput: () => this.moveTo(this.range.valueAsNumber),
      onpointerup: () => setTimeout(() => this.isHeld && this.choose(this.value)),
      onchange: () => (this.timer = setTimeout(() => this.choose(this.value), byKey ? KEY_RUN_MS : 0)),
    });
    this.typed = numberBox("Value of the threshold", { min: -1e9, max: 1e9 }, (value) => this.choose(value));
    this.typed.onblur = () => (this.typed.value = String(this.value)); // in place of text that was refused
    this.rules = {
      recall: numberBox("Wanted recall, in percent", { min: 1, max: 100 }, (value) => this.ask("recall", value / 100)),
      ratio: numberBox("Cost of a miss, in false alarms", { min: 1e-6, max: 1e6 }, (value) => this.ask("ratio", value)),
    };
    const onchange = () => {
      this.clearRules();
      this.draw();
    };
    this.sought = html("select", { "aria-label": "The class to find", onchange });
    this.boxes = html("span", { class: "boxes" });
    this.resets = html("span", { class: "boxes" });
    this.titles = [html("h4"), html("h4")];
    this.lanes = html("div", { class: "lanes" });
    this.ticks = html("div", { class: "ticks aside" });
    this.rates = html("p", { class: "rates aside" });
    this.figures = html("div", { class: "judged", "aria-live": "polite" });
    this.curve = html("div", { class: "square roc" });
    this.dots = html("div", { class: "square reliability" });
    this.squares = [this.curve, this.dots].map((each) => html("div", {}, html("div", { class: "aside" }), each));
    this.sentence = html("p", { class: "aside" });
    this.judging = html("div", {}, this.titles[1], this.figures, html("div", { class: "squares" }, ...this.squares));
    const head = html("div", { class: "boxes choice" }, this.sought, this.boxes);
    const choosing = html("div", {}, this.titles[0], this.lanes, this.range, this.ticks, this.rates);
    const pair = html("div", { class: "pair" }, choosing, this.judging);
    this.element = html("div", { class: "sllc-panel threshold" }, head, pair, this.sentence);
    this.lanes.onpointerdown = this.lanes.onpointermove = (event) => this.drag(event);
    this.lanes.onlostpointercapture = () => this.choose(this.value);
  }

  /** @param {number} at A stop, while the hand is still on the control. */
  moveTo(at) {
    clearTimeout(this.timer);
    Object.assign(this, { value: this.data?.stops[at], isHeld: true });
    this.draw();
  }

  /** @param {number} value Without a host to count the rows again, it gives way to the nearest stop. */
  choose(value) {
    const { data } = this;
    if (!data) return;
    clearTimeout(this.timer);
    this.value = data.model ? value : data.stops[stopNear(data, value)];
    this.isHeld = this.awaitsRule = false;
    this.typed.defaultValue = this.typed.value;
    changed(this.typed, [null]);
    this.clearRules();
    this.tell("threshold", { value: this.value });
    this.draw();
  }

  /** @type {(rule: "recall" | "ratio", wanted: number) => void} */
  ask(rule, wanted) {
    this.clearRules(this.rules[rule]);
    this.awaitsRule = true;
    this.tell("threshold", { [rule]: wanted, sought: this.sought.selectedIndex });
  }

  /** @param {HTMLElement} [except] */
  clearRules(except) {
    for (const box of Object.values(this.rules)) if (box !== except) box.value = "";
  }

  /** @param {PointerEvent} event A drag over the scores takes the stop that is nearest the pointer. */
  drag({ type, pointerId, clientX }) {
    const { data, lanes } = this;
    if (type === "pointerdown") lanes.setPointerCapture(pointerId);
    if (!data || !lanes.hasPointerCapture(pointerId)) return;
    const { left, width } = lanes.getBoundingClientRect();
    const share = (clientX - left) / width;
    this.moveTo(least(upTo(data.stops.length), (at) => Math.abs(place(data, data.stops[at]) - share)));
  }

  /** @param {ThresholdData} data */
  show(data) {
    const { stops, classes, words, threshold } = data;
    this.data = data;
    this.range.max = String(stops.length - 1);
    if (changed(this.range, [data.model, threshold]) && !this.isHeld) {
      if (!this.awaitsRule) this.clearRules();
      Object.assign(this, { value: threshold, awaitsRule: false });
    }
    rebuild(this.sought, [JSON.stringify(classes)], () =>
      classes.map(({ name }, at) => new Option(say(words.sought, { name }), "", false, at === data.rarer)),
    );
    const hasRules = Boolean(data.model) && data.isHeldOut;
    rebuild(this.boxes, [hasRules], () => [
      html("label", {}, html("b", {}, words.threshold), " ", this.typed),
      this.resets,
      ...Object.entries(hasRules ? this.rules : {}).map(([rule, box]) => {
        const [before, after] = words[rule].split("{box}");
        return html("label", {}, before, box, after);
      }),
    ]);
    this.sought.hidden = data.chosen.length < 2;
    this.judging.hidden = this.sought.hidden;
    this.squares[0].hidden = data.judged.length < 2;
    this.squares[1].hidden = !data.reliability.length;
    this.titles[1].hidden = this.figures.hidden = !data.isHeldOut;
    [words.choose, words.judge].forEach((text, at) => write(this.titles[at], text));
    [words.area, words.reliability].forEach((text, at) => write(this.squares[at].children[0], text));
    write(this.sentence, words.sentence);
    this.ticks.replaceChildren(...classes.map(({ name }, at) => tick(say(words.called, { name }), at)));
    this.draw();
  }

  draw() {
    const { data, value } = this;
    if (!data) return;
    const { words, chosen, judged, marked } = data;
    const at = stopNear(data, value);
    this.range.valueAsNumber = at;
    this.range.ariaValueText = short(value, 10);
    showIn(this.typed, String(value));
    const homes = [...new Set([0, data.saved ?? 0])];
    rebuild(this.resets, [homes.join()], () =>
      homes.map((home) =>
        html("button", { onclick: () => this.choose(home) }, say(words.backTo, { threshold: short(home, 10) })),
      ),
    );
    homes.forEach((home, button) => this.resets.children[button].toggleAttribute("disabled", home === value));
    const rule = (/** @type {string} */ kind, /** @type {number} */ score, name = "") =>
      html("div", { class: kind, style: `left: ${100 * place(data, score)}%` }, name);
    this.lanes.replaceChildren(
      ...chosen.map((_, label) => this.lane(data, label, at)),
      rule("origin", 0),
      ...(marked ? [rule("marked aside", marked.score, marked.name)] : []),
      rule("cut", value),
    );
    write(this.rates, this.ratesOf(data, chosen, at));
    const counts = judged.flatMap((_, label) => this.counts(data, judged, label, at));
    const rates = html("p", {}, this.ratesOf(data, judged, at));
    this.figures.replaceChildren(html("p", { class: "boxes" }, ...counts), rates);
    if (judged.length === 2) this.drawSquares(data, at);
  }

  /** @type {(data: ThresholdData, above: number[][], at: number) => string} */
  ratesOf({ words }, above, at) {
    if (above.length < 2) return "";
    const sought = this.sought.selectedIndex;
    const [own, other] = [called(above, sought, at), called(above, 1 - sought, at)];
    return say(words.rates, {
      recall: shareOf(own[sought], above[sought][0]),
      precision: shareOf(own[sought], own[sought] + other[sought]),
      accuracy: shareOf(own[sought] + other[1 - sought], above[0][0] + above[1][0]),
    });
  }

  /**
   * One true class's counts on either side of the line. Its errors are bold.
   * @type {(data: ThresholdData, above: number[][], label: number, at: number) => HTMLElement[]}
   */
  counts({ classes, words }, above, label, at) {
    return called(above, label, at).map((count, side) => {
      if (above.length < 2) return html("b", {}, `${whole(count)} ${classes[side].name}`);
      const alarms = count === 1 ? words.falseAlarm : words.falseAlarms;
      const [right, wrong] =
        label === this.sought.selectedIndex ? [words.found, words.missed] : [words.cleared, alarms];
      return html(side === label ? "span" : "b", {}, `${whole(count)} ${side === label ? right : wrong}`);
    });
  }

  /**
   * One true class's scores, under its counts. Its errors are drawn in full colour.
   * @type {(data: ThresholdData, label: number, at: number) => HTMLElement}
   */
  lane(data, label, at) {
    const { bins, classes, words, chosen } = data;
    const [counts, isLabelled] = [bins[label], bins.length > 1];
    const most = Math.max(...counts);
    const d = counts.map((count, bin) => `M${bin / counts.length},1v${-count / most}h${0.92 / counts.length}V1`);
    const cut = 100 * place(data, this.value);
    const sides = [`inset(0 ${100 - cut}% 0 0)`, `inset(0 0 0 ${cut}%)`].map((clipPath, side) => {
      const [fill, opacity] = [classes[isLabelled ? label : side].colour, isLabelled && side === label ? 0.35 : 1];
      const piles = unitSquare("piles", svg("path", { d: d.join(""), fill, opacity }));
      piles.style.clipPath = clipPath;
      return piles;
    });
    const name = isLabelled ? say(words.is, { count: whole(chosen[label][0]), name: classes[label].name }) : "";
    const [below, above] = this.counts(data, chosen, label, at);
    const counted = html("div", { class: "counts" }, below, html("span", { class: "aside" }, name), above);
    return html("div", { class: "lane" }, ...sides, counted);
  }

  /**
   * The judged rows' ROC curve and reliability plot, both for the class that is sought.
   * @type {(data: ThresholdData, at: number) => void}
   */
  drawSquares({ stops, judged, reliability, classes, words }, at) {
    const sought = this.sought.selectedIndex;
    const { colour } = classes[sought];
    const rates = stops.map((_, stop) =>
      [1 - sought, sought].map((label) => called(judged, label, stop)[sought] / judged[label][0]),
    );
    const [alarms, found] = rates[at];
    const axes = [`${words.falseAlarms} ${percent(alarms)}`, `${words.found} ${percent(found)}`];
    this.curve.replaceChildren(...square(rates, colour, axes), dot(rates[at]));
    const groups = reliability.map((each) => [each.predicted, each.observed].map((p) => (sought ? p : 1 - p)));
    const dots = groups.map((point, group) => {
      const [predicted, observed] = point.map(percent);
      return dot(point, colour, say(words.group, { count: whole(reliability[group].count), predicted, observed }));
    });
    this.dots.replaceChildren(...square(groups, colour, [words.predicted, words.observed]), ...dots);
  }
}

/** @type {(label: string, limits: {min: number, max: number}, take: (value: number) => void) => HTMLInputElement} */
function numberBox(label, limits, take) {
  const box = html("input", { type: "number", step: "any", "aria-label": label, ...limits });
  box.onchange = () => box.reportValidity() && box.value && take(box.valueAsNumber);
  return box;
}

/**
 * A line through points from 0 to 1, over the diagonal, with the axes' names.
 * @type {(points: number[][], stroke: string, axes: string[]) => Element[]}
 */
const square = (points, stroke, [across, up]) => [
  unitSquare(
    "line",
    svg("path", { d: "M0,1L1,0", stroke: MUTED, "stroke-dasharray": 3 }),
    svg("polyline", { points: points.map(([x, y]) => [x, 1 - y]).join(" "), stroke, "stroke-width": 2 }),
  ),
  html("span", { class: "aside across" }, `${across} →`),
  html("span", { class: "aside up" }, `${up} →`),
];

/** @type {(point: number[], colour?: string, title?: string) => HTMLElement} */
const dot = ([x, y], colour = "currentcolor", title = undefined) =>
  html("i", { title, style: `left: ${100 * x}%; bottom: ${100 * y}%; background: ${colour}` });

/** @type {(text: string, side: number) => HTMLElement} */
const tick = (text, side) => html("span", {}, side ? `${text} →` : `← ${text}`);

/** @type {(data: ThresholdData, score: number) => number} */
const place = ({ stops }, score) => clamp((score - stops[0]) / (stops[stops.length - 1] - stops[0]), 0, 1);

/** @type {(data: ThresholdData, score: number) => number} */
const stopNear = ({ stops }, score) => least(upTo(stops.length), (at) => Math.abs(stops[at] - score));

/**
 * How many of a true class's rows are called the first class, and how many the second.
 * @type {(above: number[][], label: number, at: number) => Pair}
 */
const called = (above, label, at) => [above[label][0] - above[label][at], above[label][at]];
