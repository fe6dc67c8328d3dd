// The stage on the static site. It shows the saved step nearest to the sliders, and keeps its state in the address.

import { html, write } from "../../figures/stage/scripts/elements.js";
import { stopNear } from "../../figures/stage/scripts/sliders.js";
import { Stage } from "../../figures/stage/scripts/stage.js";
import { load } from "./load.js";
import { restore } from "./parts.js";

const STEPPED = /** @type {const} */ (["sigma", "n_components", "l1_penalty"]);
/** @type {Options} */
const NO_OPTIONS = { class: null, anchors: null, colour_limit: null };
const BACK_TO_AUTOMATIC = "Back to the recipe's σ, components and β, where this page began.";

class Playground {
  /** @type {Stage | undefined} */
  stage;
  /** Counts the requests, so that only the newest is drawn. */
  asked = 0;
  isOpening = false;
  about = html("span", { class: "about" });
  notice = html("p", { class: "notice", role: "status" });
  element = html("main", {}, this.notice);

  /**
   * @param {SavedSet[]} sets
   * @param {string} course The address of the course, if the site has one.
   */
  constructor(sets, course) {
    this.sets = sets;
    this.set = sets[0];
    this.course = course;
    const onchange = () => {
      history.pushState({}, "", `?dataset=${this.picker.value}`);
      this.followAddress();
    };
    const choices = sets.map(({ name, title }) => html("option", { value: name }, title));
    /** @type {HTMLSelectElement} */
    this.picker = html("select", { onchange }, ...choices);
  }

  /** Open the dataset and the values that the address names. What cannot be used is left at its start. */
  async followAddress() {
    const query = new URLSearchParams(location.search);
    const set = this.sets.find(({ name }) => name === query.get("dataset")) ?? this.sets[0];
    const given = Object.keys(set.start).map((name) => [name, Number(query.get(name))]);
    const values = Object.fromEntries(given.filter(([, value]) => Number(value) > 0));
    this.isOpening = true;
    const step = await this.newest(set, { ...set.start, ...values });
    if (step !== undefined) this.isOpening = false;
    if (step) this.open(set, step, values, query);
    if (step !== undefined) this.picker.value = this.set.name;
  }

  /** @type {(set: SavedSet, step: SavedStep, values: Partial<Values>, query: URLSearchParams) => void} */
  open(set, { scene, fit, path }, values, query) {
    const stage = (this.stage ??= this.mount(scene, fit));
    const { state } = stage;
    stage.player.stop();
    state.letGo();
    for (const { name, low, high, isOnPath } of scene.sliders) {
      if (isOnPath && values[name]) state.changes[name] = Math.min(Math.max(values[name], low), high);
    }
    for (const name of /** @type {(keyof Options)[]} */ (Object.keys(NO_OPTIONS))) {
      state.changes[name] = query.get(name);
    }
    Object.assign(state, { path, limits: { stops: set.stops }, held: {} });
    this.set = set;
    state.receive(scene, fit, NO_OPTIONS);
    stage.draw();
    write(this.about, set.about);
    const isElsewhere = query.has("dataset") && query.get("dataset") !== set.name;
    write(this.notice, isElsewhere ? `This site does not have the link's dataset, so here is ${set.title}.` : "");
  }

  /** @type {(scene: Scene, fit: Fit) => Stage} */
  mount(scene, fit) {
    const stage = new Stage(scene, fit, NO_OPTIONS);
    stage.state.send = (released) => this.followSliders(stage.state, Boolean(released));
    if (this.course) stage.door.link.href = this.course;
    this.element.append(stage.element);
    return stage;
  }

  /** @type {(state: Stage["state"], isReleased: boolean) => Promise<void>} */
  async followSliders(state, isReleased) {
    if (this.isOpening) return;
    const { set } = this;
    let { wanted } = state;
    // The recipe's choices depend on each other, so they come back together.
    if (state.scene.sliders.some(({ name }) => state.changes[name] === null)) {
      const { l1_penalty, anchors, colour_limit } = wanted;
      state.changes = { l1_penalty, anchors, colour_limit, class: wanted.class };
      wanted = { ...wanted, ...set.start, l1_penalty };
    }
    if (isReleased) history.replaceState({}, "", addressOf(set, wanted));
    const step = await this.newest(set, wanted);
    if (!step) return;
    state.path = step.path;
    state.receive(step.scene, step.fit, NO_OPTIONS);
  }

  /**
   * Load the step nearest to some values. Gives undefined if another was asked for since, and null on a failure.
   * @type {(set: SavedSet, values: Values) => Promise<SavedStep | null | undefined>}
   */
  async newest({ stops, files }, values) {
    const mine = ++this.asked;
    const [file, ...place] = STEPPED.map((name) => Math.max(stopNear(stops[name], values[name] ?? 0), 0));
    this.element.ariaBusy = "true";
    const saved = await load(files[file]).catch((error) => error);
    if (mine !== this.asked) return undefined;
    this.element.ariaBusy = "false";
    write(this.notice, saved instanceof Error ? saved.message : "");
    if (saved instanceof Error) return null;
    const step = restore(saved.steps[place.join()], saved.parts);
    step.scene.words.backToAutomatic = BACK_TO_AUTOMATIC;
    return step;
  }
}

/**
 * Spell values as the app's links do. Once a slider has moved, all are given, so that none is left to the recipe.
 * @type {(set: SavedSet, wanted: Record<string, string | number | null>) => string}
 */
function addressOf({ name, start }, wanted) {
  const hasMoved = Object.entries(start).some(([slider, value]) => wanted[slider] !== value);
  const names = Object.keys({ ...(hasMoved && start), ...NO_OPTIONS }).filter((each) => wanted[each]);
  return `?${new URLSearchParams([["dataset", name], ...names.map((each) => [each, String(wanted[each])])])}`;
}

/** @type {(place: Element, given: {sets: SavedSet[], course: string}) => void} */
export function mount(place, { sets, course }) {
  const playground = new Playground(sets, course);
  const { picker, about, element } = playground;
  document.querySelector(".site nav")?.before(html("label", {}, "Data ", picker), about);
  place.replaceWith(element);
  addEventListener("popstate", () => playground.followAddress());
  playground.followAddress();
}
