// Under the pictures, for each method: its confusion matrix, its landmarks and, for images, its errors.

import { answers, drawn, least, rightCount, upTo } from "./arithmetic.js";
import { changed, cut, html, rebuild, say, short, watchInView, whole, write } from "./elements.js";
import { cellText, className, rowButton } from "./row.js";

const MOST_LANDMARKS = 150;
const MOST_COLUMNS = 12;
const MOST_ERRORS = 24;

export class Tables {
  /**
   * @param {import("./state.js").State} state
   * @param {string} name
   */
  constructor(state, name) {
    this.state = state;
    this.wrong = html("p", { class: "aside" });
    this.confusion = html("table", { class: "confusion" });
    this.gallery = html("div", { class: "gallery" });
    this.landmarks = html("table", { class: "landmarks" });
    this.remark = html("p", { class: "aside" });
    this.cost = html("p", { class: "cost aside", title: state.scene.words.aboutCost });
    /** @type {Model | null} */
    this.model = null;
    const scrolls = (/** @type {HTMLElement} */ table) => html("div", { class: "scrolls" }, table);
    this.confusionBox = scrolls(this.confusion);
    this.landmarkBox = scrolls(this.landmarks);
    const parts = [html("h3", {}, `${name}: answers`), this.wrong, this.confusionBox, this.gallery];
    parts.push(html("h3", {}, `${name}: landmarks`), this.landmarkBox, this.remark, this.cost);
    this.element = html("section", { "data-method": name, onkeydown: walkWithArrows }, ...parts);
    this.inView = watchInView([this.confusionBox, this.landmarkBox], () => state.onChange(), "0px 0px -60px");
  }

  /**
   * While an exact fit is still to come, only what can be seen is drawn.
   * @type {(part: Element, inputs: unknown[]) => boolean}
   */
  isDue(part, inputs) {
    const { isUncommitted, send, frame, fit } = this.state;
    const isPassing = isUncommitted || (send && frame !== fit);
    return (!isPassing || this.inView.has(part)) && changed(part, inputs);
  }

  /** @type {(look: Look, model: Model) => void} */
  update({ scene, single, selected }, model) {
    const wrong = whole(scene.testCount - rightCount(model.confusion));
    write(this.wrong, say(scene.words.confusion, { wrong, count: whole(scene.testCount) }));
    write(this.cost, say(scene.words.multiplications, { count: whole(model.cost) }));
    if (this.isDue(this.confusionBox, [model])) this.showAnswers(scene, model);
    if (!this.isDue(this.landmarkBox, [model, single, selected])) return;
    this.showLandmarks(scene, model, single);
    for (const line of this.landmarks.tBodies[0]?.rows ?? []) {
      line.classList.toggle("selected", selected.includes(Number(line.dataset.row)));
    }
  }

  /** @type {(scene: Scene, model: Model) => void} */
  showAnswers(scene, model) {
    this.model = model;
    this.showConfusion(scene, model);
    const errors = scene.pixels ? answers(model, scene).errors.slice(0, MOST_ERRORS) : [];
    const { predicted } = answers(model, scene);
    rebuild(this.gallery, [scene, errors.map((row) => `${row} ${predicted[row]}`).join()], () =>
      errors.map((row) => {
        const [truth, answer] = [scene.rows.label[row], predicted[row]].map((label) => cut(scene.classes[label], 4));
        return html("figure", {}, rowButton(this.state, row), html("figcaption", {}, `${truth}→${answer}`));
      }),
    );
  }

  /** @type {(scene: Scene, model: Model) => void} */
  showConfusion(scene, { confusion, colour }) {
    const labels = upTo(scene.classes.length);
    const name = (/** @type {number} */ label) => cut(scene.classes[label], Math.max(30 / labels.length, 3) | 0);
    /** @type {(truth: number, answer: number) => HTMLElement} */
    const cell = (truth, answer) => {
      const title = `${scene.classes[truth].name}, called ${scene.classes[answer].name}`;
      const tabindex = truth + answer ? -1 : 0;
      return html("td", {}, html("button", { title, tabindex, onclick: () => this.selectAnswers(truth, answer) }));
    };
    const rate = () => html("td", { class: "rate aside" });
    rebuild(this.confusion, [scene], () => [
      html(
        "tr",
        {},
        html("td", { class: "aside" }, "called →", html("br"), "is ↓"),
        ...labels.map((label) => html("th", { style: `width: ${75 / labels.length}%` }, name(label))),
        html("th", { class: "aside", title: "Of the rows of this class, the share that is found" }, "recall"),
      ),
      ...labels.map((truth) =>
        html("tr", {}, html("th", {}, name(truth)), ...labels.map((answer) => cell(truth, answer)), rate()),
      ),
      html(
        "tr",
        {},
        html("th", { class: "aside", title: "Of the rows called this class, the share that is right" }, "precision"),
        ...labels.map(rate),
      ),
    ]);
    const rates = [confusion, labels.map((answer) => confusion.map((line) => line[answer]))].flatMap((lines) =>
      lines.map((line, label) => line[label] / line.reduce((sum, count) => sum + count)),
    );
    const sign = labels.length > 6 ? "" : "%";
    this.confusion.querySelectorAll(".rate").forEach((each, at) => {
      // Rounded down near the top, so that 100 means every row.
      const rounded = Math.min(Math.round(100 * rates[at]), rates[at] < 1 ? 99 : 100);
      write(each, Number.isNaN(rounded) ? "–" : rounded + (at < labels.length ? "%" : sign));
    });
    const counts = confusion.flat();
    const most = Math.max(...counts);
    this.confusion.querySelectorAll("button").forEach((button, at) => {
      if (!changed(button, [counts[at]])) return;
      write(button, whole(counts[at]));
      button.style.background = `color-mix(in srgb, ${colour} ${55 * Math.sqrt(counts[at] / most)}%, transparent)`;
      button.classList.toggle("aside", !counts[at]);
    });
  }

  /**
   * Select a count's rows. Where the scene has only some of them, a host is asked for more.
   * @type {(truth: number, answer: number) => void}
   */
  selectAnswers(truth, answer) {
    const { state } = this;
    const select = () => {
      const { scene, frame } = state;
      const model = (this.model?.isCosine && scene.cosine) || frame.sllc;
      const { label, isTest } = scene.rows;
      const { predicted } = answers(model, scene);
      state.select(
        upTo(label.length).filter((row) => isTest[row] && label[row] === truth && predicted[row] === answer),
      );
      state.choose({ outOf: model.confusion[truth][answer] });
    };
    select();
    if (!state.canRefit || state.choices.selected.length >= state.choices.outOf) return;
    state.cell = `${this.model?.name} ${truth} ${answer}`;
    state.onceAnswered = select;
    state.send?.();
  }

  /** @type {(scene: Scene, model: Model, single: number | null) => void} */
  showLandmarks(scene, model, single) {
    const { words, classes, rows } = scene;
    const isTwo = classes.length === 2;
    const all = model.problems
      .flatMap(({ landmarks, alphas }, problem) => landmarks.map((row, at) => ({ row, problem, alpha: alphas[at] })))
      .filter(({ problem }) => single === null || problem === single);
    const isOneEach = model.problems.every(({ landmarks }) => landmarks.length <= 1) && !model.isCosine;
    if (!isOneEach) all.sort((first, second) => Math.abs(second.alpha) - Math.abs(first.alpha));
    const shown = all.slice(0, MOST_LANDMARKS);
    const columns = scene.pixels || scene.isSparse ? [] : scene.columns.slice(0, MOST_COLUMNS);
    const { scores } = answers(model, scene);
    const tops = shown.map(({ problem }) =>
      isOneEach && !isTwo ? least(drawn(scene).train, (row) => -scores[problem][row]) : -1,
    );
    /** @type {(landmark: typeof all[number], top: number) => (Node | string)[]} */
    const role = ({ problem, alpha }, top) => {
      const { name } = classes[isTwo ? Number(alpha > 0) : problem];
      if (!isOneEach || isTwo) return [isTwo || alpha > 0 ? `for ${name}` : `against ${name}`];
      const sentence = say(alpha > 0 ? words.mostLike : words.leastLike, { name });
      return [sentence, `. ${words.typical} `, rowButton(this.state, top)];
    };
    const described = shown.map(({ row, problem, alpha }, at) => [row, problem, alpha > 0, tops[at]]).join();
    rebuild(this.landmarks, [scene, described], () => {
      const names = ["row", "α", "role", ...columns.map(({ name }) => name)];
      const lines = shown.map((landmark, at) => {
        const { row } = landmark;
        const button = rowButton(
          this.state,
          row,
          ...(scene.pixels ? [] : [`${rows.number[row]} `, ...className(scene, rows.label[row])]),
        );
        const cells = [[button], [], role(landmark, tops[at]), ...columns.map((column) => [cellText(column, row)])];
        return html("tr", { "data-row": row }, ...cells.map((parts) => html("td", {}, ...parts)));
      });
      const head = html("thead", {}, html("tr", {}, ...names.map((name) => html("th", {}, name))));
      const body = html("tbody", {}, ...lines);
      body.querySelectorAll("button").forEach((button, at) => button.setAttribute("tabindex", at ? "-1" : "0"));
      return shown.length ? [head, body] : [];
    });
    shown.forEach(({ alpha }, at) => write(this.landmarks.tBodies[0].rows[at].cells[1], short(alpha)));
    const isCut = shown.length < all.length || (single === null && all.length < model.landmarkCount);
    write(this.remark, !model.landmarkCount ? words.noLandmark : isCut ? words.someLandmarks : "");
  }
}

/**
 * A table is one stop for the Tab key, and the arrows move within it.
 * @param {KeyboardEvent} event
 */
function walkWithArrows(event) {
  const button = /** @type {HTMLButtonElement} */ (event.target);
  const buttons = [...(button.closest("table")?.querySelectorAll("button") ?? [])];
  const width = button.closest("tr")?.querySelectorAll("button").length ?? 1;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
  if (!step || !buttons.length) return;
  event.preventDefault();
  buttons[buttons.indexOf(button) + step]?.focus();
}
