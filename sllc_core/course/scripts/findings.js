// A lesson's answer, once it is asked for, and the reasons behind it.

import { Grid } from "../../figures/charts/scripts/grid.js";
import { html, write } from "../../figures/stage/scripts/elements.js";
import { button, fill, paragraph } from "./words.js";

export class Findings {
  answer = html("p");
  reading = html("p");
  note = html("small");
  box = html("div", { class: "course-findings" }, this.answer, this.reading, this.note);
  isRevealed = false;

  /**
   * @param {LessonSpec} spec
   * @param {import("./slide.js").Slide} slide
   */
  constructor(spec, slide) {
    this.spec = spec;
    this.slide = slide;
    // One button for both, so that it keeps the focus.
    this.button = button("", () => (this.isRevealed ? this.explain() : slide.course.move({ answer: "1" })));
    this.element = html("div", { class: "course-words" }, this.box, this.button);
    fill(this.answer, spec.answer);
  }

  /** @param {boolean} isRevealed */
  reveal(isRevealed) {
    this.isRevealed = isRevealed;
    this.box.hidden = !isRevealed;
    write(this.button, isRevealed ? "Why?" : "Show the answer");
  }

  /** @param {SlideAnswer} answer */
  show({ isForeseen, reading, note }) {
    fill(this.answer, `${isForeseen ? "" : "<em>On this scene's own settings:</em> "}${this.spec.answer}`);
    fill(this.reading, reading);
    write(this.note, note);
  }

  /** Open the dialog, and fill in the evidence when it comes. */
  async explain() {
    const { spec, slide } = this;
    const reading = html("p", { role: "status" });
    const dialog = html(
      "dialog",
      { "aria-label": "Why?", closedby: "any", onclose: () => dialog.remove() },
      html(
        "header",
        {},
        html("h2", {}, "Why?"),
        button("Close", () => dialog.close()),
      ),
      paragraph(spec.why),
      fill(html("div", { class: "course-formulas" }), spec.formulas.join("")),
      reading,
    );
    slide.stop();
    this.element.appendChild(dialog).showModal();
    dialog.ariaBusy = "true";
    /** @type {Exhibited | null} */
    const found = spec.hasEvidence
      ? await slide.ask("why", slide.query, reading).catch((error) => write(reading, error.message))
      : null;
    dialog.ariaBusy = "false";
    if (!found || !dialog.open) return;
    fill(reading, found.reading).append(` ${found.note}`);
    if (!found.grid.items.length) return;
    const grid = new Grid(found.grid, slide.course.host.plotly);
    dialog.append(html("div", { class: "course-exhibit" }, grid.element));
    dialog.addEventListener("close", () => grid.destroy());
    grid.update(found.grid);
  }
}
