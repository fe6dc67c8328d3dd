// What the stage has only in the app: points to edit, the course, the run's files, and the check with cvxpy.

import { changed, html, write } from "../../sllc_core/figures/stage/scripts/elements.js";
import { mount as offerFiles } from "./download.js";

export class Extras {
  /** @param {(name: string) => Promise<string>} ask gives an answer for the fit on screen */
  constructor(ask) {
    this.openCourse = () => {};
    this.files = html("div");
    this.warning = html("div", { class: "advice" });
    this.checked = html("p", { class: "checked aside", role: "status" });
    const onclick = async () => {
      const { fit } = this;
      write(this.checked, "Solving for the full matrix…");
      const text = await ask("reference").catch((error) => error.message);
      if (fit === this.fit) write(this.checked, text ?? "");
    };
    const title = "Solve again for all the entries of A, with a general solver.";
    this.check = html("button", { title, onclick }, "Check with cvxpy");
    /** @type {string | undefined} */
    this.fit = undefined;
  }

  /** @param {import("../../sllc_core/figures/stage/scripts/stage.js").Stage} stage */
  addTo({ state, menu, door, reminder }) {
    state.canEdit = true;
    reminder.hidden = true; // the verdict says it
    menu.add(html("h3", {}, "Download"), this.warning, this.files);
    menu.add(this.check, this.checked);
    door.link.href = "Lessons";
    door.link.onclick = (event) => {
      event.preventDefault(); // loading the page afresh would lose an upload
      this.openCourse();
    };
  }

  /** @type {(page: StageData, fit?: string) => void} */
  follow({ files, rowsWarning, address }, fit) {
    if (fit !== this.fit) write(this.checked, "");
    this.fit = fit;
    offerFiles({ files, run: address }, { parentElement: this.files });
    if (changed(this, [rowsWarning]))
      this.warning.replaceChildren(...(rowsWarning ? [html("p", {}, rowsWarning)] : []));
  }
}
