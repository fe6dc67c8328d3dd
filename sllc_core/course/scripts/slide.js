// One slide: its picture, controls and words. It asks the host for one answer at a time, and then for the newest.

import { html, rebuild, write } from "../../figures/stage/scripts/elements.js";
import { unpack } from "../../figures/stage/scripts/unpack.js";
import { Control } from "./controls.js";
import { Exhibit } from "./exhibit.js";
import { Findings } from "./findings.js";
import { Marking } from "./homework.js";
import { button, paragraph } from "./words.js";

export class Slide {
  /** @type {Place} */
  choice = {};
  /** @type {Place} */
  automatic = {};
  /** What the controls ask for, and the last query to be answered or refused. */
  query = "";
  answered = "";
  isAsking = false;
  isOpen = true;
  position = html("span");
  about = html("span");
  classes = html("div");
  refusal = html("p", { role: "alert" });
  progress = html("p", { class: "course-progress", role: "status" });

  /**
   * @param {LessonSpec | ExerciseSpec} spec
   * @param {import("./course.js").Course} course
   */
  constructor(spec, course) {
    this.spec = spec;
    this.course = course;
    this.exhibit = new Exhibit(this);
    this.words = "hint" in spec ? new Marking(spec) : new Findings(spec, this);
    this.controls = spec.controls.map((each) => new Control(each, course.move.bind(course), () => this.isAsking));
    this.reset = button("Start over", () => {
      this.stop();
      course.open(spec.name);
    });
    const controls = html("div", { class: "course-controls" }, ...this.controls.map(({ element }) => element));
    controls.append(this.reset);
    const terms = "terms" in spec ? spec.terms.map((term) => paragraph(term)) : [];
    const caption = html("small", {}, this.position, this.about);
    this.element = html(
      "div",
      { class: "course-slide" },
      html("div", { class: "course-question" }, caption, this.classes, ...terms, paragraph(spec.task, "course-task")),
      html("div", { class: "course-picture" }, this.refusal, this.exhibit.element, this.progress),
      controls,
      this.words.element,
    );
  }

  /** @type {(choice: Place, isRevealed: boolean, position: string) => void} */
  show(choice, isRevealed, position) {
    const sorted = Object.entries(choice).sort(([first], [second]) => (first < second ? -1 : 1));
    this.choice = choice;
    this.query = String(new URLSearchParams([["lesson", this.spec.name], ...sorted]));
    write(this.position, position);
    this.reset.disabled = !sorted.length;
    for (const control of this.controls) control.show(this.values, this.automatic);
    if (this.words instanceof Findings) this.words.reveal(isRevealed);
    this.exhibit.follow();
    this.update();
  }

  /** @returns {Place} */
  get values() {
    return { ...this.spec.start, ...this.choice };
  }

  /** Ask again, as the data behind the same settings has changed. */
  refresh() {
    this.answered = "";
    this.update();
  }

  async update() {
    if (this.isAsking || this.query === this.answered) return;
    this.setAsking(true);
    while (this.isOpen && this.query !== this.answered) {
      const query = (this.answered = this.query);
      const refusal = await this.take(query).catch((error) => error.message);
      write(this.refusal, refusal ?? "");
      write(this.progress, "");
    }
    if (this.isOpen) this.setAsking(false);
  }

  /** @param {boolean} isAsking */
  setAsking(isAsking) {
    this.isAsking = isAsking;
    this.course.element.ariaBusy = String(isAsking);
    if (this.words instanceof Marking) this.words.allow(!isAsking && !this.refusal.textContent);
  }

  /** @param {string} query */
  async take(query) {
    /** @type {SlideAnswer | null} */
    const answer = await this.ask("slide", query);
    if (!answer || !(await this.exhibit.show(answer, query))) return;
    write(this.about, ` · ${answer.about}`);
    this.words.show(answer);
    this.automatic = answer.automatic;
    for (const control of this.controls) control.show(this.values, this.automatic);
    rebuild(this.classes, [JSON.stringify(answer.classes), answer.problem], () => this.classPicker(answer));
  }

  /**
   * A quick answer is worth showing though the hand has moved on. A slow one is given up.
   * @type {(part: string, query: string, status?: HTMLElement) => Promise<any>}
   */
  async ask(part, query, status = this.progress) {
    let isSlow = false;
    const text = await this.course.host.ask(`${part}?${query}`, {
      isWanted: () => this.isOpen && (!isSlow || query === this.query),
      onProgress: (_, doing) => {
        isSlow = true;
        write(status, `${doing}…`);
      },
    });
    return text && this.isOpen ? unpack(text) : null;
  }

  /** @param {SlideAnswer} answer */
  classPicker({ classes, problem }) {
    const options = classes.map((name, at) => new Option(name, name, false, at === problem));
    const select = html("select", { onchange: () => this.course.move({ class: select.value }) }, ...options);
    return classes.length ? [html("label", {}, select, " against the rest")] : [];
  }

  stop() {
    for (const control of this.controls) control.stop();
  }

  close() {
    this.isOpen = false;
    this.stop();
    this.exhibit.grid?.destroy();
  }
}
