// The stage: the result in words, over three steps, each with its pictures and sliders.
// A host puts `element` on its page, and talks to `state`.

import { Curve, Player } from "./beta.js";
import { Door } from "./door.js";
import { Editor } from "./editor.js";
import { changed, html, rebuild, say, short, whole, write } from "./elements.js";
import { editIn } from "./gestures.js";
import { Headline } from "./headline.js";
import { keyElements } from "./key.js";
import { axesShown } from "./matrix.js";
import { Menu } from "./menu.js";
import { Prototypes } from "./prototypes.js";
import { CloseUp } from "./row.js";
import { Slider } from "./sliders.js";
import { State } from "./state.js";
import { StepPanel } from "./steps.js";
import { Tables } from "./tables.js";
import { ThemeProbe } from "./theme.js";
import { Travel } from "./travel.js";

const [PAINT_MS, MANY_ROWS] = [6, 1000];
const PICTURES = /** @type {const} */ (["given", "decision", "matrix", "similarity", "map"]);

/** @typedef {(typeof PICTURES)[number]} PictureName */

/** @type {<Name extends string, T>(names: readonly Name[], make: (name: Name, at: number) => T) => Record<Name, T>} */
const byName = (names, make) =>
  /** @type {any} */ (Object.fromEntries(names.map((name, at) => [name, make(name, at)])));

export class Stage {
  /**
   * @param {Scene} scene
   * @param {Fit} fit
   * @param {Options} options
   */
  constructor(scene, fit, options) {
    const state = new State(scene, fit, options);
    this.state = state;
    this.sliders = byName(
      scene.sliders.map(({ name }) => name),
      (name, at) => new Slider(state, scene.sliders[at], () => name === "beta" && this.player.stop()),
    );
    /** @type {Player} */
    this.player = new Player(state, this.sliders.beta.spec.stops);
    this.curve = new Curve(state, this.sliders.beta.spec.stops);
    this.door = new Door(scene);
    this.menu = new Menu(state);
    this.editor = new Editor(state);
    this.closeUp = new CloseUp(state);
    this.methods = scene.methods.map((method, at) => ({
      headline: new Headline(scene, method),
      button: html("button", { onclick: () => this.showMethod(at) }),
      panels: byName(PICTURES, (step) => new StepPanel(state, step, method.name)),
      mapTitle: html("b"),
      tables: new Tables(state, method.name),
    }));
    for (const { panels } of this.methods) editIn(panels.decision, this.editor);
    this.turns = this.methods.flatMap(({ panels }) => Object.values(panels));
    this.travel = new Travel(this.methods[1].panels.map, this.methods[0].panels.map);
    /** Whose boundary, A and similarity are drawn. Both maps always are. */
    this.method = 0;
    this.prototypes = new Prototypes();
    this.progress = html("progress");
    this.progressText = html("span");
    /** Stands in for cosine's map until it is fitted. */
    this.waiting = html("label", { class: "waiting aside" }, this.progressText, this.progress);
    this.captions = byName(PICTURES, () => html("figcaption", { class: "aside" }));
    this.name = html("span", { class: "name aside" });
    this.key = html("div", { class: "key" });
    this.sentence = html("p", { class: "sentence" });
    this.reminder = html("span", { class: "reminder" });
    this.recipe = html("span", { class: "recipe" });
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
    const { door, methods } = this;
    for (const { button, headline } of methods) button.append(headline.element);
    const cards = html("div", { class: "cards", role: "group" }, ...methods.map(({ button }) => button));
    const above = html(
      "div",
      { class: "above" },
      html("div", { class: "top" }, door.element, this.menu.element, door.result, cards),
      door.advice,
      this.threshold,
      html("div", { class: "steps" }, ...this.layOutSteps(words)),
      html("div", { class: "under" }, this.key, this.closeUp.link),
      this.sentence,
    );
    const below = html(
      "div",
      { class: "below" },
      this.prototypes.element,
      this.closeUp.element,
      ...methods.map(({ tables }) => tables.element),
    );
    const notes = html("p", { class: "notes aside" }, this.reminder, " ", this.recipe);
    const fold = html("details", {}, html("summary", {}, "The fit in detail"), this.finePrint);
    return html("div", { class: "sllc-stage" }, this.probe.element, above, this.warnings, notes, below, fold);
  }

  /** @type {(words: Scene["words"]) => HTMLElement[]} */
  layOutSteps(words) {
    const { sliders, methods } = this;
    const lines = ["test", "training", "cosine"].map((name) => html("span", { class: `line ${name}` }, name));
    sliders.beta.head.append(this.player.element);
    sliders.beta.range.before(html("div", { class: "curve-key aside" }, "accuracy", ...lines), this.curve.element);
    const figure = (/** @type {PictureName} */ name) =>
      html("figure", { "data-shows": name }, this.captions[name], ...methods.map(({ panels }) => panels[name].element));
    const onclick = () => this.travel.begin(this.state.frame);
    const extras = [html("button", { class: "replay", title: words.aboutReplay, onclick }, words.replay), ""];
    const [ours, theirs] = methods.map(({ mapTitle, panels }, at) =>
      html("figure", { "data-shows": "map" }, html("figcaption", {}, mapTitle, extras[at]), panels.map.element),
    );
    theirs.append(this.waiting);
    /** @type {[aside: Node | string, pictures: Node[], sliders: Slider[]][]} */
    const steps = [
      [this.name, [figure("given"), figure("decision"), this.editor.element], [sliders.sigma, sliders.n_components]],
      ["", [figure("matrix"), figure("similarity")], [sliders.beta, sliders.gamma, sliders.reasonable_fraction]],
      ["", [theirs, ours], [sliders.l1_penalty]],
    ];
    return steps.map(([aside, pictures, own], at) =>
      html(
        "section",
        { class: at === 1 ? "step learning" : "step" },
        html("h3", {}, html("span", { class: "number" }, String(at + 1)), words.steps[at], aside),
        html("div", { class: "pictures" }, ...pictures),
        html("div", { class: "sliders" }, ...own.map(({ element }) => element)),
      ),
    );
  }

  /** @param {number} method */
  showMethod(method) {
    if (method === 0 && this.method) this.travel.begin(this.state.frame);
    this.method = method;
    this.state.onChange();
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
    const look = this.state.look();
    const { scene, frame } = look;
    const { theme } = this.probe;
    if (!scene.cosine) this.method = 0;
    for (const part of [...Object.values(this.sliders), this.door, this.menu.controls, this.editor]) part.update(look);
    this.curve.update(look, theme);
    this.closeUp.update(look);
    this.prototypes.update(look);
    for (const [at, model] of [frame.sllc, scene.cosine].entries()) {
      const { headline, mapTitle, tables } = this.methods[at];
      headline.update(look, model);
      const title = model && say(scene.words.mapOf, { name: model.name, count: whole(model.landmarkCount) });
      write(mapTitle, title ?? scene.methods[at].name);
      if (model && withPictures) tables.update(look, model);
    }
    if (withPictures) this.paint(look, theme);
    if (changed(this.player, [scene.dataId]) && this.player.timer) this.player.finish();
    this.writeWords(look);
    this.markState(look);
  }

  /**
   * A passing scene, or a drag on large data, is too much for one frame. So after the boundary the pictures take turns.
   * @type {(look: Look, theme: Theme) => void}
   */
  paint(look, theme) {
    const started = performance.now();
    const isHeavy = look.scene.isCoarse || (this.state.isUncommitted && look.scene.rows.label.length > MANY_ROWS);
    const waiting = this.turns.filter((panel) => panel.step !== "decision");
    for (const panel of [...this.methods.map(({ panels }) => panels.decision), ...waiting]) {
      const model = panel.element.dataset.method === look.frame.sllc.name ? look.frame.sllc : look.scene.cosine;
      if (!model || !panel.size.width) continue;
      if (panel !== this.travel.to || !this.travel.draw(look, theme)) panel.update(look, model, theme);
      if (panel.step === "decision") continue;
      this.turns = [...this.turns.filter((other) => other !== panel), panel];
      if (isHeavy && performance.now() - started > PAINT_MS) return this.state.onChange();
    }
  }

  /** @param {Look} look */
  writeWords(look) {
    const { state } = this;
    const { scene, frame, fit, problem, exact } = look;
    const { words } = scene;
    const count = axesShown(look).length;
    /** @type {Partial<Record<PictureName, string | false>>} */
    const special = {
      matrix: count < words.size && say(words.heaviest, { count }),
      decision: fit.isDraft ? words.fromSample : this.editor.isOn && words.drag,
    };
    for (const name of PICTURES) write(this.captions[name], special[name] || words.titles[name]);
    rebuild(this.warnings, [fit.warnings.join()], () => fit.warnings.map((text) => html("p", {}, text)));
    write(this.sliders.beta.highEnd, fit.betaEnd ?? this.sliders.beta.spec.ends[1]);
    write(this.name, words.name);
    write(this.sentence, frame.sllc.landmarkCount ? frame.sentences[problem] : words.noModel);
    write(this.reminder, words.majority);
    write(this.recipe, `${fit.recipe} ${words.byEye} ${exact || state.canRefit ? "" : words.approximate}`);
    const { threshold } = fit.sllc;
    write(this.thresholdText, say(words.threshold, { threshold: short(threshold, 10), name: scene.classes[1].name }));
    if (changed(this.threshold, [threshold, !state.send])) {
      this.threshold.hidden = !threshold;
      this.backToZero.hidden = !state.send;
    }
    write(this.finePrint, `${say(words.cost, { cost: short(frame.costs[problem]) })} ${fit.finePrint[problem]}`);
    const keyInputs = [scene.dataId, scene.words.sample, Boolean(scene.prototypes), look.colourBy, Boolean(look.pin)];
    const hasOthers = frame.reasonable < scene.trainCount;
    rebuild(this.key, [...keyInputs, hasOthers, Boolean(look.anchors)], () => keyElements(state, look));
  }

  /**
   * Set what the style sheet and a screen reader go by.
   * @param {Look} look
   */
  markState({ scene, exact, single, lasso }) {
    const { state, method } = this;
    const { words } = scene;
    const [live, cosine, plane] = [state.usablePath, scene.cosine, scene.plane].map(Boolean);
    if (!changed(this, [scene.dataId, exact, live, cosine, single, lasso, method, this.key.firstChild])) return;
    Object.assign(this.element.dataset, { exact, live, lasso, cosine, plane, shown: scene.methods[method].name });
    this.key
      .querySelectorAll("button")
      .forEach((button, at) => button.setAttribute("aria-pressed", `${at === single}`));
    for (const [at, { panels, button }] of this.methods.entries()) {
      Object.assign(button, { ariaPressed: String(at === method), disabled: at && !cosine });
      for (const name of PICTURES) {
        const keys = name === "decision" && this.editor.isOn ? `${words.keys} ${words.editKeys}` : words.keys;
        panels[name].element.ariaLabel = `${scene.methods[at].name}: ${words.titles[name]}. ${keys}`;
      }
    }
    this.player.element.disabled = !live && !state.send;
  }
}
