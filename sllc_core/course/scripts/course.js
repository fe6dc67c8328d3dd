// The course: where the visitor is in it, and how buttons and keys move them.

import { html, write } from "../../figures/stage/scripts/elements.js";
import { contents } from "./contents.js";
import { snapped } from "./controls.js";
import { Slide } from "./slide.js";
import { button } from "./words.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const OWNS_KEYS = 'input:not([type="checkbox"]), select, textarea, [role="slider"], dialog';

export class Course {
  /** @type {Place} */
  place = {};
  /** @type {Slide | null} */
  slide = null;
  title = html("h1", { tabindex: -1 });
  previous = button("Previous", () => this.step(-1));
  next = button("Next", () => this.step(1));
  back = button("Contents", () => this.open(""));
  present = button("", () => this.move({ presenter: this.place.presenter ? "" : "1" }));
  body = html("div", { class: "course-body" });

  /**
   * @param {Outline} outline
   * @param {CourseHost} host
   */
  constructor(outline, host) {
    this.outline = outline;
    this.host = host;
    this.present.title = "A slide show in large type: ← and → step, and ↓ shows the answer.";
    const buttons = html("nav", { "aria-label": "Course" }, this.previous, this.back, this.next, this.present);
    this.element = html("div", { class: "sllc-course" }, html("header", {}, this.title, buttons), this.body);
    document.addEventListener("keydown", (event) => this.element.isConnected && this.press(event), true);
  }

  /**
   * Show a place, without recording it.
   * @param {Place} place
   */
  show({ lesson = "", route, answer, presenter = "", ...choice }) {
    const { outline, element } = this;
    const spec = Object.hasOwn(outline.slides, lesson) ? outline.slides[lesson] : null;
    const isPresenting = /^(1|true|yes)$/i.test(presenter);
    if (!spec) choice = {};
    else if (!this.host.isLive) choice = snapped(spec, choice);
    this.place = filled({ lesson, route, answer, presenter: isPresenting ? "1" : "", ...choice });
    if (spec !== this.slide?.spec) {
      const hadFocus = this.body.contains(document.activeElement);
      this.slide?.close();
      this.slide = spec && new Slide(spec, this);
      this.body.replaceChildren(this.slide?.element ?? contents(this));
      element.ariaBusy = "false";
      if (hadFocus) this.title.focus();
    }
    const { names, at } = this.sequence();
    element.dataset.lesson = spec?.name ?? "";
    element.toggleAttribute("data-presenter", isPresenting);
    write(this.title, spec?.question ?? outline.title);
    write(this.present, isPresenting ? "Exit" : "Present");
    for (const each of [this.previous, this.back, this.next]) each.hidden = !spec;
    this.previous.disabled = at === 0;
    this.next.disabled = at === names.length - 1;
    const where = names === outline.route ? " on the route" : names === outline.homework ? " in the homework" : "";
    this.slide?.show(choice, answer === "1", `${at + 1} of ${names.length}${where}`);
  }

  /** List the slides that Previous and Next step through, and find this one. The contents are at −1. */
  sequence() {
    const { lessons, route, homework } = this.outline;
    const name = this.slide?.spec.name ?? "";
    const isOnRoute = this.place.route === "1" && (!name || route.includes(name));
    const names = homework.includes(name) ? homework : isOnRoute ? route : lessons;
    return { names, at: names.indexOf(name) };
  }

  /**
   * Change the place. The host hears of it unless a control is still held.
   * @type {(changes: Place, isHeld?: boolean) => void}
   */
  move(changes, isHeld = false) {
    const start = this.slide?.spec.start ?? {};
    const entries = Object.entries({ ...this.place, ...changes });
    this.show(Object.fromEntries(entries.filter(([name, text]) => text !== start[name])));
    if (!isHeld) this.host.go(this.place, false);
  }

  /**
   * Open a slide at its start, or with no name the contents.
   * @type {(lesson: string, route?: string) => void}
   */
  open(lesson, route = this.place.route) {
    const isNewPage = lesson !== (this.place.lesson ?? "");
    this.show({ lesson, route, presenter: this.place.presenter, answer: isNewPage ? "" : this.place.answer });
    this.host.go(this.place, isNewPage);
    if (isNewPage) this.title.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} by */
  step(by) {
    const { names, at } = this.sequence();
    if (at + by >= -1 && at + by < names.length) this.open(names[at + by] ?? "");
  }

  /**
   * The slide show's keys, unless a control that needs them has the focus.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const { key, altKey, ctrlKey, metaKey, shiftKey } = event;
    const target = /** @type {Element} */ (event.target);
    if (!this.place.presenter || target.closest(OWNS_KEYS) || altKey || ctrlKey || metaKey || shiftKey) return;
    const player = this.slide?.controls.find(({ spec }) => spec.look === "player");
    if (key in STEPS) this.step(STEPS[key]);
    else if (key === "ArrowDown" && this.slide) this.move({ answer: "1" });
    else if (key === " " && player && !target.closest("button:focus-visible")) player.playOrPause();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** @type {(place: Place) => Place} */
const filled = (place) => Object.fromEntries(Object.entries(place).filter(([, text]) => text));
