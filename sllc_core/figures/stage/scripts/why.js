// Why this row: each column's contribution to its score, beside its value, which can be edited.

import { peak, upTo } from "./arithmetic.js";
import { bars, nameCell, signed } from "./bars.js";
import { changed, html, rebuild, say, svg, write } from "./elements.js";

export class Why {
  /** @param {Tell} tell */
  constructor(tell) {
    this.tell = tell;
    /** @type {WhyData | null} */
    this.data = null;
    /** @type {Edits} */
    this.edits = {};
    this.title = html("h4", { class: "result" });
    this.scorer = html("select", { "aria-label": "The score to explain", onchange: () => this.draw() });
    this.scores = html("span", { class: "result", "aria-live": "polite" });
    this.reset = html("button", { onclick: () => this.edit({}) });
    this.hint = html("span", { class: "aside" });
    this.sides = html("div", { class: "sides aside" });
    this.image = svg("svg", { class: "pixels", "aria-hidden": true });
    this.lines = html("div", { class: "lines" });
    this.sentence = html("p", { class: "aside result" });
    /** @type {Map<number, HTMLElement>} By position among the data's lines. */
    this.shown = new Map();
    this.element = html(
      "div",
      { class: "sllc-panel why" },
      html("div", { class: "head" }, this.title, this.scorer),
      html("div", { class: "head" }, this.scores, this.reset),
      this.image,
      this.sides,
      this.lines,
      this.hint,
      this.sentence,
    );
  }

  /** @param {Edits} edits */
  edit(edits) {
    this.edits = edits;
    this.tell("request", { row: this.data?.row, edits });
    this.draw();
  }

  /** @param {WhyData} data */
  show(data) {
    if (data.row !== this.data?.row) this.edits = data.edits;
    this.data = data;
    rebuild(this.scorer, [data.id], () =>
      data.scorers.map(({ name }, at) => new Option(name, "", false, at === data.leading)),
    );
    // A host forgets the edits when the visitor leaves its page.
    if (this.isAnswered) this.draw();
    else this.edit(this.edits);
  }

  get isAnswered() {
    return JSON.stringify(this.edits) === JSON.stringify(this.data?.edits);
  }

  draw() {
    const { data, edits, isAnswered } = this;
    if (!data) return;
    const { words, lines, refusal } = data;
    const { sides, score, average, values, errors } = data.scorers[this.scorer.selectedIndex];
    const decimals = Math.min(Math.max(2 - Math.ceil(Math.log10(peak([...values, score]) || 1)), 2), 8);
    const colourOf = (/** @type {number} */ at) => sides[Number(values[at] > 0)][1];
    Object.assign(this.element.dataset, { current: isAnswered && !refusal, whole: lines.at(-1)?.column !== undefined });
    this.element.ariaBusy = String(!isAnswered);
    this.scorer.hidden = data.scorers.length < 2;
    this.reset.hidden = !Object.keys(edits).length;
    write(this.title, this.reset.hidden ? words.title : words.editedTitle);
    const figures = { score: signed(score, decimals), average: signed(average, decimals) };
    write(this.scores, say(words.scores, figures) + words.threshold);
    write(this.reset, words.reset);
    write(this.hint, refusal || words.hint);
    write(this.sentence, data.sentence);
    this.sides.replaceChildren(
      ...sides.map(([text, colour]) => html("span", {}, html("i", { style: `background: ${colour}` }), text)),
    );
    // An edit leaves the lines in their order, so that none moves from under the hand.
    rebuild(this.lines, [data.id, this.scorer.selectedIndex], () => {
      const order = upTo(lines.length).sort((first, second) => Math.abs(values[second]) - Math.abs(values[first]));
      this.shown = new Map(order.map((at) => [at, html("div", {}, nameCell(lines[at].name), this.box(data, at))]));
      return [...this.shown.values()];
    });
    const drawn = bars(values, errors, colourOf, decimals);
    for (const [at, line] of this.shown) {
      const { column = -1, cell } = lines[at];
      const [, box, ...old] = line.children;
      for (const each of old) each.remove();
      line.append(...drawn[at]);
      line.classList.toggle("edited", column in edits);
      const text = String((isAnswered ? cell : (edits[column] ?? cell)) ?? "");
      if (changed(box, [text])) Reflect.set(box, "value", text);
    }
    this.drawImage(data, values, colourOf);
  }

  /** @type {(data: WhyData, at: number) => HTMLElement} */
  box({ lines, words }, at) {
    const { name, column, cell, categories } = lines[at];
    if (column === undefined) return html("span");
    const label = { "aria-label": name };
    const choices = [...new Set([String(cell ?? ""), ...(categories ?? [])])].map((each) =>
      html("option", { value: each, disabled: each ? undefined : "" }, each || words.missing),
    );
    const box = categories
      ? html("select", label, ...choices)
      : html("input", { ...label, type: "number", step: "any", placeholder: words.missing });
    box.onchange = () => {
      const { [column]: _, ...others } = this.edits;
      changed(box, [null]); // an emptied box gets its own value back
      this.edit(box.value ? { ...others, [column]: categories ? box.value : Number(box.value) } : others);
    };
    return box;
  }

  /**
   * A disc on each pixel, whose area is its contribution.
   * @type {(data: WhyData, values: number[], colourOf: (at: number) => string) => void}
   */
  drawImage({ image, lines }, values, colourOf) {
    this.image.toggleAttribute("hidden", !image);
    if (!image) return;
    const side = Math.sqrt(image.ink.length);
    const places = new Map(lines.map(({ column }, at) => [column, at]));
    const largest = peak(values.filter((_, at) => lines[at].column !== undefined)) || 1;
    const pixels = image.columns.map((column, pixel) => {
      const [x, y, at] = [pixel % side, Math.floor(pixel / side), places.get(column)];
      const square = svg("rect", { x, y, width: 1, height: 1, "fill-opacity": 0.6 * image.ink[pixel] });
      if (at === undefined) return square;
      const r = 0.48 * Math.sqrt(Math.abs(values[at]) / largest);
      const disc = svg("circle", { cx: x + 0.5, cy: y + 0.5, r, fill: colourOf(at), "stroke-width": r / 6 });
      const onclick = () => this.shown.get(at)?.querySelector("input")?.focus();
      return svg("g", { onclick }, svg("title", {}, lines[at].name), square, disc);
    });
    this.image.setAttribute("viewBox", `0 0 ${side} ${side}`);
    this.image.replaceChildren(...pixels);
  }
}
