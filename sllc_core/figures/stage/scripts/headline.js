// One method's name and figures.

import { accuracy } from "./arithmetic.js";
import { html, percent, say, whole, write } from "./elements.js";

export class Headline {
  /**
   * @param {Scene} scene
   * @param {Scene["methods"][number]} method
   */
  constructor({ words }, { name, colour }) {
    const kinds = ["accuracy", "caption aside", "pinned", "interval aside", "balanced", "landmark-count"];
    this.lines = kinds.map((kind) => html("div", { class: kind }));
    const title = html(
      "div",
      { class: "method" },
      html("b", {}, name),
      html("span", { class: "aside" }, ` ${words[name]}`),
    );
    const attributes = { class: "headline", "data-method": name, style: `--method: ${colour}` };
    this.element = html("div", attributes, title, ...this.lines);
  }

  /** @type {(look: Look, model: Model | null) => void} */
  update({ scene, fit, exact, pin, pinnedScene }, model) {
    if (!model) return this.lines.forEach((line) => write(line, ""));
    const { words } = scene;
    const { confusion, interval, landmarkCount } = model;
    const recalls = confusion
      .map((line, label) => line[label] / line.reduce((sum, count) => sum + count))
      .filter(Number.isFinite);
    const pinned = model.isCosine ? pinnedScene?.cosine : pin?.sllc;
    const texts = [
      (exact || (model.isCosine && !fit.isDraft) ? "" : "≈") + percent(accuracy(model, scene)),
      words.accuracy,
      pinned && pinnedScene && pinned !== scene.cosine
        ? say(words.pinned, { accuracy: percent(accuracy(pinned, pinnedScene)) })
        : "",
      say(words.interval, { low: percent(interval[0]).slice(0, -1), high: percent(interval[1]) }),
      say(words.balanced, { share: percent(recalls.reduce((sum, each) => sum + each) / recalls.length) }),
      `★ ${whole(landmarkCount)} landmark${landmarkCount === 1 ? "" : "s"}`,
    ];
    this.lines.forEach((line, at) => write(line, texts[at]));
  }
}
