// The stage: sliders over two rows of four pictures. A host puts `element` on its page, and talks to `state`.

import { changed, html, rebuild, say, short, write } from "./elements.js";
import { Headline } from "./headline.js";
import { keyElements } from "./key.js";
import { axesShown } from "./matrix.js";
import { Controls } from "./options.js";
import { Prototypes } from "./prototypes.js";
import { CloseUp } from "./row.js";
import { saveButtons } from "./save.js";
import { Curve, Player, Slider } from "./sliders.js";
import { State } from "./state.js";
import { STEPS, StepPanel, saveStep } from "./steps.js";
import { Tables } from "./tables.js";
import { ThemeProbe } from "./theme.js";

const STEP_NAMES = /** @type {(keyof typeof STEPS)[]} */ (Object.keys(STEPS));

export class Stage {
  /**
   * @param {Scene} scene
   * @param {Fit} fit
   * @param {Options} options
   */
  constructor(scene, fit, options) {
    const state = new State(scene, fit, options);
    const betas = scene.sliders[0].stops;
    this.state = state;
    this.player = new Player(state, betas);
    this.curve = new Curve(state, betas);
    this.sliders = scene.sliders.map(
      (spec) => new Slider(state, spec, () => spec.name === "beta" && this.player.stop()),
    );
    this.controls = new Controls(state);
    this.closeUp = new CloseUp(state);
    this.methods = scene.methods.map((method) => ({
      headline: new Headline(scene, method),
      panels: STEP_NAMES.map((step) => new StepPanel(state, step, method.name)),
      tables: new Tables(state, method.name),
    }));
    this.prototypes = new Prototypes();
    this.progress = html("progress");
    this.progressText = html("span");
    /** Stands in for cosine's pictures until it is fitted. */
    this.waiting = html("label", { class: "waiting" }, this.progressText, this.progress);
    this.subtitles = STEP_NAMES.map(() => html("div", { class: "aside" }));
    this.name = html("div", { class: "name" });
    this.key = html("div", { class: "key" });
    this.sentence = html("p", { class: "sentence" });
    this.reminder = html("p", { class: "reminder aside" });
    this.recipe = html("p", { class: "recipe aside" });
    this.thresholdText = html("span");
    this.backToZero = html("button", { onclick: () => state.commit({ threshold: 0 }) }, scene.words.backToZero);
    this.threshold = html("p", { class: "in-force" }, this.thresholdText, this.backToZero);
    this.warnings = html("div", { class: "warnings", role: "status" });
    this.finePrint = html("p");
    this.probe = new ThemeProbe(() => state.onChange());
    this.element = this.layOut(scene.words);
    this.timer = 0;
    state.onChange = () => {
      this.timer ||= requestAnimationFrame(() => this.draw());
    };
  }

  /** @type {(words: Scene["words"]) => HTMLElement} */
  layOut(words) {
    const [beta] = this.sliders;
    beta.range.before(this.curve.element);
    const lines = ["test", "training", "cosine"].map((name) => html("span", { class: `line ${name}` }, name));
    beta.head.append(beta.automatic, html("span", { class: "aside" }, ...lines));
    const headings = STEP_NAMES.map((step, at) => {
      const title = html("h3", {}, html("span", { class: "number" }, String(at + 1)), words.titles[at]);
      return html("div", { class: "step", "data-step": step }, title, this.subtitles[at]);
    });
    const tabs = STEP_NAMES.map((step, at) => {
      const onclick = () => this.element.setAttribute("data-shown", step);
      return html("button", { "data-tab": step, onclick }, `${at + 1} ${words.tabs[at]}`);
    });
    const footers = STEP_NAMES.map((step, at) => {
      const savers = saveButtons((format) => saveStep(this.state.look(), step, words.titles[at], format));
      return html("div", { class: "options", "data-step": step }, ...this.controls.byStep[step], savers);
    });
    const rows = this.methods.flatMap(({ headline, panels }) => [
      headline.element,
      ...panels.map(({ element }) => element),
    ]);
    const actions = html("div", { class: "actions" }, this.player.element, this.controls.pin);
    const top = html(
      "div",
      { class: "above" },
      html("div", { class: "sliders" }, actions, ...this.sliders.map(({ element }) => element)),
      this.threshold,
      html("div", { class: "tabs" }, ...tabs),
      html("div", { class: "pictures" }, this.name, ...headings, ...rows, this.waiting, this.closeUp.link, ...footers),
      this.key,
      this.sentence,
      this.reminder,
    );
    const below = html(
      "div",
      { class: "below" },
      this.prototypes.element,
      this.closeUp.element,
      ...this.methods.map(({ tables }) => tables.element),
    );
    const fold = html("details", {}, html("summary", {}, "C, rank and duality gap"), this.finePrint);
    return html(
      "div",
      { class: "sllc-stage", "data-shown": "decision" },
      this.probe.element,
      top,
      this.recipe,
      this.warnings,
      below,
      fold,
    );
  }

  /** @type {(share: number | null, text: string) => void} A share of null means that cosine will not come. */
  showProgress(share, text) {
    Object.assign(this.progress, { value: share ?? 0, hidden: share === null });
    write(this.progressText, text);
  }

  /** Show an exact fit's numbers a frame before its pictures, which are slower, and which the path has all but drawn. */
  drawNumbersFirst() {
    this.draw(false);
    requestAnimationFrame(() => setTimeout(this.state.onChange));
  }

  draw(withPictures = true) {
    cancelAnimationFrame(this.timer);
    this.timer = 0;
    if (!this.element.isConnected) return;
    const { state } = this;
    const look = state.look();
    const { scene, frame, fit, problem, exact } = look;
    const { words } = scene;
    const { theme } = this.probe;
    for (const slider of this.sliders) slider.update(state.wanted[slider.spec.name], look);
    this.curve.update(look, theme);
    this.controls.update(look);
    this.closeUp.update(look);
    this.prototypes.update(look);
    for (const [at, model] of [frame.sllc, scene.cosine].entries()) {
      const { headline, panels, tables } = this.methods[at];
      headline.update(look, model);
      if (!model || !withPictures) continue;
      for (const panel of panels) panel.update(look, model, theme);
      tables.update(look, model);
    }
    const count = axesShown(look).length;
    const special = [count < words.size ? say(words.heaviest, { count }) : "", "", look.anchors && words.byAnchors];
    this.subtitles.forEach((element, at) => write(element, special[at] || words.subtitles[at]));
    rebuild(this.warnings, [fit.warnings.join()], () => fit.warnings.map((text) => html("p", {}, text)));
    write(this.sliders[0].highEnd, fit.betaEnd ?? this.sliders[0].spec.ends[1]);
    if (changed(this.player, [scene.dataId]) && this.player.timer) this.player.finish();
    write(this.name, words.name);
    write(this.sentence, frame.sllc.landmarkCount ? frame.sentences[problem] : words.noModel);
    write(this.reminder, exact || state.send ? words.majority : `${words.majority} ${words.approximate}`);
    write(this.recipe, fit.recipe);
    const { threshold } = fit.sllc;
    write(this.thresholdText, say(words.threshold, { threshold: short(threshold, 10), name: scene.classes[1].name }));
    if (changed(this.threshold, [threshold, !state.send])) {
      this.threshold.hidden = !threshold;
      this.backToZero.hidden = !state.send;
    }
    write(this.finePrint, `${say(words.cost, { cost: short(frame.costs[problem]) })} ${fit.finePrint[problem]}`);
    rebuild(this.key, [scene, look.colourBy, look.pin, Boolean(look.anchors)], () => keyElements(state, look));
    const isLive = Boolean(state.usablePath);
    if (!changed(this, [scene, exact, isLive, look.single, look.lasso, this.key.firstChild])) return;
    Object.assign(this.element.dataset, { exact, live: isLive, lasso: look.lasso, cosine: Boolean(scene.cosine) });
    this.key
      .querySelectorAll("button")
      .forEach((button, at) => button.setAttribute("aria-pressed", String(at === look.single)));
    for (const [at, { panels }] of this.methods.entries()) {
      const { name } = scene.methods[at];
      panels.forEach(({ element }, step) =>
        element.setAttribute("aria-label", `${name}: ${words.titles[step]}. ${words.keys}`),
      );
    }
    // Alone, with no path and no host, nothing could follow a slider.
    for (const { range, typed } of this.sliders) range.disabled = typed.disabled = !isLive && !state.send;
    this.player.element.disabled = !isLive && !state.send;
  }
}
