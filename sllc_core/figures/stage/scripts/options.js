// The controls that change how the pictures look, and no number.

import { peak } from "./arithmetic.js";
import { changed, html, rebuild, say } from "./elements.js";
import { entries } from "./matrix.js";

/** @type {(label: string, title: string, onclick: () => void) => HTMLButtonElement} */
const toggle = (label, title, onclick) => html("button", { title, onclick }, label);

/** @type {(selection: import("./selection.js").RowSelection) => HTMLButtonElement} */
export const lassoButton = (selection) =>
  toggle("Lasso", "A drag selects rows. Otherwise it zooms, and a double click undoes that", () =>
    selection.choose({ lasso: !selection.choices.lasso }),
  );

export class Controls {
  /** @param {import("./state.js").State} state */
  constructor(state) {
    this.state = state;
    this.pin = toggle("Pin", "Keep a ghost of this boundary and accuracy, to compare against", () => {
      state.dropGhost();
      state.choose(
        state.choices.pin ? { pin: null, pinnedScene: null } : { pin: state.frame, pinnedScene: state.scene },
      );
    });
    this.lock = toggle("Lock colours", "Keep the present colour scale, so that you see A shrink as β grows", () => {
      const look = state.look();
      state.commit({ colour_limit: look.limit ? null : (peak(entries(look, look.frame.sllc)) || 1).toPrecision(4) });
    });
    this.all = toggle("All axes", "Show the whole of A", () => state.choose({ showAll: !state.choices.showAll }));
    this.lasso = lassoButton(state);
    this.byPoints = toggle("Map by two points", "Make the maps' axes the similarities to two rows", () => {
      const { rows, firstAnchors } = state.scene;
      state.commit({ anchors: state.wanted.anchors ? null : firstAnchors.map((row) => rows.number[row]).join() });
    });
    this.anchors = ["horizontal", "vertical"].map((axis) =>
      html("input", {
        type: "number",
        min: 1,
        "aria-label": `Row for the ${axis} axis`,
        onchange: () => this.typeAnchors(),
      }),
    );
    this.colourBy = html("select", {
      "aria-label": "Colour the rows by",
      onchange: () => state.choose({ colourBy: this.colourBy.selectedIndex ? this.colourBy.selectedIndex - 1 : null }),
    });
    this.elements = [this.pin, this.lock, this.all, this.lasso, this.colourBy, this.byPoints, ...this.anchors];
  }

  /** A host can send any row, but a page on its own has only some. */
  typeAnchors() {
    const { scene, canRefit } = this.state;
    for (const input of this.anchors) {
      const isKnown = canRefit ? input.valueAsNumber >= 1 : scene.rows.number.includes(input.valueAsNumber);
      input.setCustomValidity(isKnown ? "" : say(scene.words.noRow, { row: input.value }));
      if (!input.reportValidity()) return;
    }
    this.state.commit({ anchors: this.anchors.map((input) => input.valueAsNumber).join() });
  }

  /** @param {Look} look */
  update({ scene, fit, pin, limit, showAll, lasso, colourBy }) {
    const { anchors } = this.state.wanted;
    if (!changed(this, [scene, pin, limit, showAll, lasso, colourBy, anchors])) return;
    const buttons = [this.pin, this.lock, this.all, this.lasso, this.byPoints];
    [pin && !this.state.hasGhost, limit, showAll, lasso, anchors].forEach((isOn, at) =>
      buttons[at].setAttribute("aria-pressed", String(Boolean(isOn))),
    );
    this.all.hidden = scene.axes.length === fit.heaviest[0].length;
    this.anchors.forEach((input, at) =>
      Object.assign(input, { hidden: !anchors, value: anchors?.split(",")[at] ?? "" }),
    );
    const names = ["class", ...scene.columns.map(({ name }) => name)];
    rebuild(this.colourBy, [names.join()], () => names.map((name) => html("option", {}, `Colour: ${name}`)));
    this.colourBy.selectedIndex = (colourBy ?? -1) + 1;
  }
}
