// The tools for the points of a plane, and the edits that they make. `edits.py` describes their text.

import { clamp } from "./arithmetic.js";
import { changed, html, rebuild, say, write } from "./elements.js";
import { className } from "./row.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {"move" | "flip" | "erase" | number} Tool A number adds points of that class. */

const MOST_ADDERS = 3;

/** @type {(text: string) => Map<number, string[]>} */
const read = (text) =>
  new Map(
    (text ? text.split("~") : []).map((code) => {
      const [number, ...rest] = code.split("_");
      return [Number(number), rest];
    }),
  );

export class Editor {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** @type {Tool} */
    this.tool = "move";
    /** @type {string[]} */
    this.history = [];
    /** @type {number | null} The only row that may be touched, by its number. */
    this.only = null;
    this.tools = html("span");
    this.asTest = html("input", { type: "checkbox" });
    this.testLabel = html("label", {}, this.asTest, "as test rows");
    this.undoButton = html("button", { onclick: () => this.undo() }, "Undo");
    this.restore = html("button", { title: "Take back every edit", onclick: () => this.replaceAll("") }, "Restore");
    this.clear = html("button", { title: "Erase all that can go", onclick: () => this.eraseAll() }, "Clear");
    this.refusal = html("span", { class: "refused", role: "status" });
    const parts = [this.tools, this.testLabel, this.undoButton, this.restore, this.clear, this.refusal];
    this.element = html("div", { class: "tools", role: "group", "aria-label": "Edit the points" }, ...parts);
  }

  get isOn() {
    const { canEdit, scene } = this.state;
    return canEdit && Boolean(scene.editing && scene.plane);
  }

  /**
   * Test rows stay as they are, so that accuracies compare, except in a drawing.
   * @type {(row: number) => boolean}
   */
  allows(row) {
    const { rows, showsTests } = this.state.scene;
    return (showsTests || !rows.isTest[row]) && (this.only === null || rows.number[row] === this.only);
  }

  /** @type {(row: number) => Point} */
  pointOf(row) {
    const { rows, plane } = this.state.scene;
    const [x, y] = plane?.places.map((axis) => axis[row]) ?? [];
    const point = { number: rows.number[row], label: rows.label[row], isTest: Boolean(rows.isTest[row]) };
    // The scene can lag behind the edits.
    const [first, second, third] = read(this.state.wanted.edits).get(point.number)?.map(Number) ?? [];
    return third === undefined
      ? { ...point, label: first ?? point.label, place: [x, y] }
      : { ...point, label: third, place: [first, second] };
  }

  /** @type {(point: Point, place: number[]) => void} */
  move(point, place) {
    const [x, y] = (this.state.view ?? []).map(([low, high], axis) => {
      const digits = clamp(Math.ceil(3 - Math.log10(high - low)), 0, 20);
      return Number(clamp(place[axis], low, high).toFixed(digits));
    });
    const moved = { ...point, place: /** @type {Pair} */ ([x, y]) };
    if (this.put(point.number, [x, y, point.label, ...(point.isTest ? ["t"] : [])])) this.state.hand = moved;
  }

  /** @type {(place: number[], label: number) => void} */
  add(place, label) {
    const { scene, wanted } = this.state;
    const number = Math.max((scene.editing?.firstAdded ?? 1) - 1, ...read(wanted.edits).keys()) + 1;
    this.move({ number, label, isTest: scene.showsTests && this.asTest.checked, place: [0, 0] }, place);
  }

  /** @param {number} row */
  flip(row) {
    const point = this.pointOf(row);
    const label = (point.label + 1) % this.state.scene.classes.length;
    if (!point.isTest && this.isLast(row)) return;
    const hasPlace = (read(this.state.wanted.edits).get(point.number)?.length ?? 0) > 1;
    if (hasPlace || point.isTest) this.move({ ...point, label }, point.place);
    else this.put(point.number, [label]);
  }

  /** @param {number} row */
  erase(row) {
    const { rows, editing } = this.state.scene;
    const number = rows.number[row];
    if (!this.isLast(row)) this.put(number, number < (editing?.firstAdded ?? 1) ? [] : null);
  }

  eraseAll() {
    for (const row of this.state.scene.rows.number.keys()) this.erase(row);
    this.state.commit();
  }

  /**
   * Whether a fit cannot do without the row, which is then said.
   * @type {(row: number) => boolean}
   */
  isLast(row) {
    const { scene, wanted } = this.state;
    const { number, isTest, label } = scene.rows;
    const edits = read(wanted.edits);
    const stays = (/** @type {number} */ other) => {
      const edit = edits.get(number[other]);
      if (edit ? !edit.length : number[other] >= (scene.editing?.firstAdded ?? 1) && !scene.hasTestFile) return false;
      return isTest[other]
        ? isTest[row]
        : !isTest[row] && Number(edit?.[2] ?? edit?.[0] ?? label[other]) === label[row];
    };
    const isLast = !number.some((_, other) => other !== row && stays(other));
    if (isLast) write(this.refusal, scene.words.lastOfClass);
    return isLast;
  }

  /**
   * Set or remove one row's edit, as a step of a gesture. Says whether there was room for it.
   * @type {(number: number, fields: (number | string)[] | null) => boolean}
   */
  put(number, fields) {
    const { state } = this;
    const edits = read(state.wanted.edits);
    edits.delete(number);
    if (fields)
      edits.set(
        number,
        fields.map((field) => String(field).replace("+", "")),
      );
    const count = state.scene.editing?.most ?? 0;
    const fits = edits.size <= count;
    if (!fits || !this.state.isUncommitted)
      write(this.refusal, fits ? "" : say(state.scene.words.tooManyEdits, { count }));
    if (fits) this.change([...edits].map(([row, rest]) => [row, ...rest].join("_")).join("~"));
    return fits;
  }

  /** @param {string} edits */
  change(edits) {
    const { state } = this;
    if (edits === state.wanted.edits) return;
    if (!("edits" in state.held)) {
      this.history.push(state.wanted.edits);
      state.keepGhost();
    }
    state.hand = null;
    state.move({ edits });
  }

  /** @param {string} edits */
  replaceAll(edits) {
    this.change(edits);
    this.state.commit();
  }

  /** The edits that came with a link are undone from the last. */
  undo() {
    const { state } = this;
    const edits = this.history.pop() ?? state.wanted.edits.split("~").slice(0, -1).join("~");
    write(this.refusal, "");
    state.hand = null;
    state.dropGhost();
    if (edits !== state.wanted.edits) state.commit({ edits });
  }

  /** @param {Look} look */
  update({ scene }) {
    const { edits } = this.state.wanted;
    if (changed(this.history, [scene.dataId])) [this.history.length, this.tool] = [0, "move"];
    if (!changed(this, [scene.dataId, this.isOn, this.tool, Boolean(edits), Boolean(this.history.length)])) return;
    const adders = scene.classes.slice(0, MOST_ADDERS).map((_, label) => label);
    /** @type {Tool[]} */
    const tools = ["move", ...adders, "flip", "erase"];
    rebuild(this.tools, [scene.dataId], () => tools.map((tool) => this.toolButton(scene, tool)));
    tools.forEach((tool, at) => this.tools.children[at].setAttribute("aria-pressed", String(tool === this.tool)));
    this.element.hidden = !this.isOn;
    this.element.dataset.tool = String(this.tool);
    this.testLabel.hidden = !scene.showsTests || typeof this.tool !== "number";
    this.undoButton.disabled = !edits && !this.history.length;
    Object.assign(this.restore, { hidden: scene.showsTests, disabled: !edits });
    this.clear.hidden = !scene.showsTests;
  }

  /** @type {(scene: Scene, tool: Tool) => HTMLElement} */
  toolButton(scene, tool) {
    const onclick = () => {
      this.tool = tool;
      write(this.refusal, "");
      this.state.onChange();
    };
    if (typeof tool === "number") {
      const [mark, name] = className(scene, tool);
      return html("button", { onclick, title: `Add ${name}`, "aria-label": `Add ${name}` }, "Add", mark);
    }
    const title = { move: "Drag a point", flip: "Give a point another class", erase: "Remove points" }[tool];
    return html("button", { onclick, title }, tool[0].toUpperCase() + tool.slice(1));
  }
}
