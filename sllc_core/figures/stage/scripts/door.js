// The front door: what SLLC is, and its result on the present fit, in words.

import { accuracy } from "./arithmetic.js";
import { html, percent, rebuild, say, whole, write } from "./elements.js";

/** @type {(look: Look) => string} */
export function resultOf({ scene, fit, frame }) {
  const { words, cosine } = scene;
  const { landmarkCount, interval } = frame.sllc;
  if (!landmarkCount) return words.noLandmarks;
  if (frame === fit && fit.hasFault) return words.guessing;
  const ours = `${whole(landmarkCount)} landmark${landmarkCount === 1 ? "" : "s"}`;
  if (!cosine) return say(words.alone, { accuracy: percent(accuracy(frame.sllc, scene)), ours });
  const theirs = accuracy(cosine, scene);
  // Between exact fits there is no paired test, and the interval stands in for it.
  const side = frame === fit ? fit.standing : Number(theirs < interval[0]) - Number(theirs > interval[1]);
  const standing = side ? (side > 0 ? "ahead" : "behind") : theirs === accuracy(frame.sllc, scene) ? "same" : "close";
  const count = whole(cosine.landmarkCount);
  const instead = cosine.landmarkCount === landmarkCount ? words.too : say(words.instead, { count });
  return say(words.result, { standing: words[standing], ours, instead });
}

export class Door {
  /** @param {Scene} scene */
  constructor({ words }) {
    /** To the course. It shows once a host has given it an address. */
    this.link = html("a", {}, words.course);
    this.element = html("p", { class: "door" }, words.door, " ", this.link);
    this.result = html("h2", { class: "outcome" });
    this.advice = html("div", { class: "advice" });
  }

  /** @param {Look} look */
  update(look) {
    const { advice } = look.scene;
    write(this.result, resultOf(look));
    rebuild(this.advice, [advice.join()], () => advice.map((text) => html("p", {}, text)));
  }
}
