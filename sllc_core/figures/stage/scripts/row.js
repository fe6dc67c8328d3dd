// One row, up close: its values, both methods' scores, and its nearest rows.

import { answers, neighbours, remembered } from "./arithmetic.js";
import { rowImage } from "./colours.js";
import { changed, cut, html, rebuild, say, short, svg, whole, write } from "./elements.js";
import { markElement } from "./pens.js";

/** @typedef {import("./state.js").State} State */

/** @type {(mark: Omit<Mark, "size">) => SVGElement} */
export function glyph(mark) {
  const drawn = markElement({ ...mark, size: mark.symbol === "star" ? 6.5 : mark.symbol === "x" ? 3.5 : 4.4 }, 7, 7);
  return svg("svg", { class: "glyph", viewBox: "0 0 14 14", "aria-hidden": true }, drawn);
}

/** @type {(scene: RowSet, label: number) => (Node | string)[]} */
export function className({ classes }, label) {
  const { name, symbol, colour } = classes[label];
  return [glyph({ symbol, fill: colour }), name.length > 24 ? cut(classes[label], 24) : name];
}

const addressOf = remembered((/** @type {HTMLCanvasElement} */ image) => image.toDataURL());

/**
 * Not the canvas itself, since the browser composites each canvas apart in every frame.
 * @type {(scene: RowSet, row: number) => HTMLElement[]}
 */
const picture = (scene, row) =>
  scene.pixels ? [html("img", { class: "image", src: addressOf(rowImage(scene, row)), alt: rowName(scene, row) })] : [];

/** @type {(scene: RowSet, row: number) => string} */
const rowName = ({ rows, words }, row) => `${rows.isTest[row] ? words.testRow : "row"} ${rows.number[row]}`;

/** @type {(scene: RowSet, row: number) => HTMLElement} */
export function rowLabel(scene, row) {
  const parts = [...picture(scene, row), rowName(scene, row), ...className(scene, scene.rows.label[row])];
  return html("span", { class: "row-label" }, ...parts);
}

/** @type {(state: State, row: number, ...content: (Node | string)[]) => HTMLElement} */
export function rowButton(state, row, ...content) {
  const { scene } = state;
  const shown = content.length ? content : scene.pixels ? picture(scene, row) : [rowLabel(scene, row)];
  return html(
    "button",
    {
      class: scene.pixels && !content.length ? "row-button pictured" : "row-button",
      title: rowName(scene, row),
      onclick: () => state.select([row]),
    },
    ...shown,
  );
}

/** @type {(column: Column, row: number) => string} */
export function cellText({ cells, categories }, row) {
  return Number.isFinite(cells[row]) ? (categories?.[cells[row]] ?? short(cells[row], 6)) : "missing";
}

export class CloseUp {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    this.place = html("span");
    const arrow = (/** @type {number} */ step, /** @type {string} */ sign, /** @type {string} */ label) =>
      html("button", { "aria-label": label, onclick: () => this.step(step) }, sign);
    this.stepper = html(
      "span",
      { class: "aside" },
      arrow(-1, "‹", "Previous row"),
      this.place,
      arrow(1, "›", "Next row"),
    );
    this.heading = html("div", { class: "row-heading", "aria-live": "polite", tabindex: -1 });
    this.verdicts = html("div", { class: "verdicts" });
    this.body = html("div");
    /** A host may fill it. Its data says which row and which fit are shown, and an event tells of a change. */
    this.reasons = html("div", { class: "reasons" });
    /** Stands by the pictures, from where the close-up may be out of sight. */
    this.link = html("div", { class: "row-link" });
    const title = html("h3", {}, "One row, up close", this.stepper);
    this.element = html("section", { class: "close-up" }, title, this.heading, this.verdicts, this.reasons, this.body);
  }

  /** @param {number} step */
  step(step) {
    const { selected, current } = this.state.choices;
    this.state.choose({
      current: selected[(selected.indexOf(current ?? -1) + step + selected.length) % selected.length],
    });
  }

  /** @param {Look} look */
  update({ scene, frame, fit, exact, selected, outOf, current: row }) {
    const { beta, gamma, reasonable_fraction } = fit.values;
    const settings = [scene.modelId, fit.regularizer, beta, gamma, reasonable_fraction, fit.sllc.threshold];
    const shown = {
      row: row === null ? "" : `${scene.dataId} ${scene.rows.number[row]} ${scene.rows.isTest[row]}`,
      fit: exact && !this.state.isUncommitted ? settings.join() : "",
    };
    if (changed(this.reasons, Object.values(shown))) {
      Object.assign(this.reasons.dataset, shown);
      this.reasons.dispatchEvent(new Event("closeupchange", { bubbles: true }));
    }
    this.stepper.hidden = selected.length < 2;
    const place = say(scene.words.selected, { place: selected.indexOf(row ?? -1) + 1, count: whole(selected.length) });
    write(this.place, place + (outOf > selected.length ? say(scene.words.outOf, { count: whole(outOf) }) : ""));
    rebuild(this.heading, [scene, row], () => [
      row === null ? html("p", { class: "aside" }, scene.words.hint) : rowLabel(scene, row),
    ]);
    const hadFocus = this.body.contains(document.activeElement);
    rebuild(this.body, [scene, row], () => (row === null ? [] : this.surroundings(scene, row)));
    if (hadFocus && !this.body.contains(document.activeElement)) this.heading.focus({ preventScroll: true });
    rebuild(this.link, [scene, row], () => {
      const onclick = () => this.element.scrollIntoView({ behavior: "smooth", block: "nearest" });
      return row === null
        ? []
        : [html("button", { onclick }, `↓ ${rowName(scene, row)} `, ...className(scene, scene.rows.label[row]))];
    });
    rebuild(this.verdicts, [scene, row, frame], () =>
      row === null
        ? []
        : [frame.sllc, scene.cosine ?? []].flat().map((model) => {
            const { scores, predicted } = answers(model, scene);
            const score = short(scores[scores.length === 2 ? 1 : predicted[row]][row]);
            const verdict = predicted[row] === scene.rows.label[row] ? "right" : "wrong";
            return html(
              "div",
              {},
              html("b", {}, model.name),
              " says ",
              ...className(scene, predicted[row]),
              `: ${verdict}, score ${score}`,
            );
          }),
    );
  }

  /** @type {(scene: Scene, row: number) => HTMLElement[]} */
  surroundings(scene, row) {
    const columns = scene.columns.filter(({ cells }) => !scene.isSparse || cells[row]);
    const values = columns.map((column) =>
      html("div", {}, html("dt", {}, column.name), html("dd", {}, cellText(column, row))),
    );
    return [
      html("dl", { tabindex: 0, "aria-label": "The row's values" }, ...values),
      html("p", { class: "aside" }, scene.words.otherColumns),
      html("p", { class: "aside" }, scene.words.neighbours),
      html("div", { class: "neighbours" }, ...neighbours(scene, row, 5).map((other) => rowButton(this.state, other))),
    ];
  }
}
