// The live stage's pictures, each in a panel that follows the sliders.

import { drawDecision } from "./decision.js";
import { drawEmbedded, drawGiven } from "./given.js";
import { keyEntries } from "./key.js";
import { drawMap } from "./map.js";
import { drawMatrix } from "./matrix.js";
import { Panel } from "./panel.js";
import { rowLabel } from "./row.js";
import { save } from "./save.js";
import { drawSimilar } from "./similar.js";

const STEPS = {
  given: drawGiven,
  embedded: drawEmbedded,
  matrix: drawMatrix,
  similarity: drawSimilar,
  map: drawMap,
  decision: drawDecision,
};

/** @typedef {keyof typeof STEPS} Step */

/**
 * Name a picture's zoom. Pictures on the same axes share one.
 * @type {(look: Look, step: Step, model: Model) => string}
 */
function zoomName({ scene, anchors, showAll }, step, model) {
  if (step === "matrix") return `matrix ${showAll}`;
  if (step === "embedded") return step;
  return step === "map" ? `map ${model.name} ${anchors}` : scene.plane ? "plane" : `${step} ${model.name}`;
}

export class StepPanel extends Panel {
  /**
   * @param {import("./state.js").State} state
   * @param {Step} step
   * @param {string} method
   */
  constructor(state, step, method) {
    super(state, (row) => rowLabel(state.scene, row));
    this.step = step;
    Object.assign(this.element.dataset, { step, method });
    this.listen();
  }

  /** @type {(look: Look, model: Model, theme: Theme) => void} */
  update(look, model, theme) {
    const { step } = this;
    const own = {
      given: [look.pointed, !look.scene.pixels && look.frame.reasonable],
      embedded: [look.pointed, look.frame.reasonable],
      matrix: [look.fit.heaviest[look.problem].join(), look.limit],
      similarity: look.scene.plane ? [look.pointed, look.frame.reasonable] : [],
      map: [look.frame.reasonable],
      decision: look.scene.plane ? [look.frame.reasonable, look.hand, look.view] : [],
    }[step];
    const shows = step === "given" || step === "embedded" ? look.scene.id : model;
    const inputs = [shows, look.single, String(look.anchors), ...own];
    this.paint(inputs, zoomName(look, step, model), theme, (plot) => STEPS[step](plot, look, model));
  }
}

/**
 * Save one step, for both methods, as a file.
 * @type {(look: Look, step: Step, format: string) => Promise<void>}
 */
export function saveStep(look, step, format) {
  /** @type {import("./save.js").Part[]} */
  const parts = [look.frame.sllc, look.scene.cosine].map((model, at) =>
    model
      ? {
          title: `${model.name}: ${look.scene.words.titles[step]}${look.exact || at ? "" : " (approximate)"}`,
          zoom: look.zooms[zoomName(look, step, model)],
          draw: (plot) => STEPS[step](plot, look, model),
        }
      : { title: look.scene.words.noCosine, draw: () => {} },
  );
  return save(`sllc-${step}`, format, parts, (ink) => (step === "matrix" ? [] : keyEntries(look, ink)));
}
