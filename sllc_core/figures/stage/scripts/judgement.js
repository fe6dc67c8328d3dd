// The folds under the stage. It also lends the stage a verdict, and the reasons for the row in its close-up.
// It asks its host only for what is open, and shows nothing that is for another fit than the stage's.

import { Importance } from "./bars.js";
import { changed, html, watchInView, write } from "./elements.js";
import { Threshold } from "./threshold.js";
import { Why } from "./why.js";

export class Judgement {
  /** @param {Tell} tell */
  constructor(tell) {
    this.tell = tell;
    /** @type {JudgementData | null} */
    this.data = null;
    this.verdict = html("p", { class: "verdict" });
    this.panels = { importance: new Importance(), threshold: new Threshold(tell), weights: new Importance() };
    this.folds = /** @type {const} */ (["threshold", "importance", "weights"]).map((name) => {
      const body = html("div", { class: "awaits" }, this.panels[name].element);
      const title = html("summary");
      return { name, title, body, fold: html("details", { ontoggle: () => this.follow() }, title, body) };
    });
    this.why = new Why(() => this.follow());
    this.whyBox = html("div", { class: "awaits" }, this.why.element);
    const folds = html("div", { class: "folds" }, ...this.folds.map(({ fold }) => fold));
    this.element = html("div", { class: "sllc-panel" }, folds);
    this.inView = watchInView([this.whyBox, folds], () => this.follow());
    document.addEventListener("closeupchange", () => this.follow());
  }

  /** @param {JudgementData} data */
  show(data) {
    const { fit = [], ...before } = this.data ?? {};
    // Only the importance depends on the threshold.
    const { why, threshold } = /** @type {Partial<JudgementData>} */ (before);
    if (fit.join() === data.fit.join()) data = { ...before, ...data };
    else if (fit.slice(0, -1).join() === data.fit.slice(0, -1).join()) data = { why, threshold, ...data };
    this.data = data;
    write(this.verdict, data.verdict);
    if (data.importance && changed(this.panels.importance, [data.fit.join()])) {
      this.panels.importance.show(data.importance);
    }
    if (changed(this.panels.weights, [data.fit[0]])) this.panels.weights.show(data.weights);
    if (data.threshold) this.panels.threshold.show(data.threshold);
    if (data.why) this.why.show(data.why);
    for (const { name, title, body, fold } of this.folds) {
      write(title, data.titles[name] ?? "");
      fold.hidden = !data.titles[name];
      body.dataset.working = this.whyBox.dataset.working = data.working;
    }
    this.follow();
  }

  follow() {
    const { data, why, whyBox } = this;
    const place = /** @type {HTMLElement | null} */ (document.querySelector(".close-up .reasons"));
    if (!data || !place || !this.element.isConnected) {
      for (const lent of [whyBox, this.verdict]) lent.remove();
      return;
    }
    const { row = "", fit } = place.dataset;
    const isSameFit = fit === data.fit.join();
    const hasSameScores = Boolean(fit?.startsWith(`${data.fit.slice(0, -1)},`));
    if (whyBox.parentElement !== place) {
      place.append(whyBox);
      place.closest(".below")?.prepend(this.verdict);
    }
    if (changed(why, [row])) why.edits = {};
    whyBox.hidden = !row;
    why.element.hidden = why.data?.row !== row;
    whyBox.ariaBusy = String(!isSameFit || data.why?.row !== row || why.data !== data.why);
    this.verdict.ariaBusy = String(!isSameFit);
    /** @type {Record<string, unknown>} */
    const wanted = row && (this.inView.has(whyBox) || data.why?.row === row) ? { row, edits: why.edits } : {};
    for (const { name, body, fold } of this.folds) {
      body.ariaBusy = String(!(name === "threshold" ? hasSameScores : isSameFit) || !data[name]);
      const isSeen = this.inView.has(/** @type {Element} */ (fold.parentElement));
      if (name !== "weights" && fold.open && !fold.hidden && (isSeen || data[name])) wanted[name] = true;
    }
    const request = Object.keys(wanted).length ? { fit: data.fit, ...wanted } : null;
    const isNew = isSameFit && changed(this, [JSON.stringify(request), this.element.parentElement]);
    if (isNew && request) this.tell("request", request);
  }
}
