// Checking an exercise against the fit on screen, and remembering in the browser which are solved.

import { html, write } from "../../figures/stage/scripts/elements.js";
import { button, fill, paragraph } from "./words.js";

const KEY = "sllc-homework";
/** @type {string[]} A browser may refuse its storage, and then these last as long as the page. */
let known = [];

export function solved() {
  try {
    known = [...new Set([...known, ...(localStorage.getItem(KEY)?.split(" ") ?? [])])];
  } catch {}
  return known;
}

/** @param {string} name */
function remember(name) {
  known = [...new Set([...solved(), name])];
  try {
    localStorage.setItem(KEY, known.join(" "));
  } catch {}
}

export class Marking {
  /** @type {[string, boolean][]} */
  goals = [];
  reading = html("p");
  note = html("small");
  verdict = html("div", { class: "course-verdict", role: "status" });
  check = button("Check my answer", () => this.mark(), "course-main");

  /** @param {ExerciseSpec} spec */
  constructor(spec) {
    this.spec = spec;
    const hint = html("details", {}, html("summary", {}, "Hint"), paragraph(spec.hint));
    const findings = html("div", { class: "course-findings" }, this.reading, this.note);
    this.element = html("div", { class: "course-words" }, findings, this.check, this.verdict, hint);
    this.allow(false);
  }

  /**
   * Allow checking, which has to wait for the fit that the controls ask for.
   * @param {boolean} isAllowed
   */
  allow(isAllowed) {
    this.check.disabled = !isAllowed;
  }

  /** @param {SlideAnswer} answer */
  show({ reading, note, goals = [] }) {
    this.goals = goals;
    fill(this.reading, reading);
    write(this.note, note);
    this.verdict.replaceChildren(solved().includes(this.spec.name) ? html("small", {}, "✓ You have solved this.") : "");
  }

  mark() {
    const isSolved = this.goals.length > 0 && this.goals.every(([, isMet]) => isMet);
    if (isSolved) remember(this.spec.name);
    this.verdict.replaceChildren(
      html("b", {}, isSolved ? "Solved!" : "Not yet."),
      ...this.goals.map(([text, isMet]) => html("p", { "data-met": isMet }, `${isMet ? "✓" : "✗"} ${text}.`)),
    );
  }
}
