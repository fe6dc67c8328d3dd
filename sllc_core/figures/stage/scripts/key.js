// What the marks mean. With many classes, a class's entry singles it out.

import { MUTED, RAMP } from "./colours.js";
import { GHOST } from "./decision.js";
import { cut, html, short } from "./elements.js";
import { colourRange } from "./marks.js";
import { glyph } from "./row.js";

/** @type {(look: Look, ink: string) => {mark: Omit<Mark, "size">, text: string}[]} */
export function keyEntries({ scene, colourBy, pin, anchors }, ink) {
  const column = colourBy === null ? null : scene.columns[colourBy];
  const entries = scene.classes.map(({ name, symbol, colour }) => ({
    mark: { symbol, fill: column ? MUTED : colour },
    text: name,
  }));
  /** @type {(fill: string, text: string) => typeof entries[number]} */
  const swatch = (fill, text) => ({ mark: { symbol: "square", fill }, text });
  if (column?.categories) {
    const { palette } = scene;
    entries.push(
      ...column.categories.slice(0, 2 * palette.length).map((text, at) => swatch(palette[at % palette.length], text)),
    );
  } else if (column) {
    const [low, high] = colourRange(column);
    entries.push(
      ...[0, 0.5, 1].map((share) => swatch(RAMP[share * (RAMP.length - 1)], short(low + share * (high - low)))),
    );
  }
  return [
    ...entries,
    { mark: { symbol: "circle", fill: MUTED }, text: "reasonable" },
    { mark: { symbol: "circle", stroke: MUTED }, text: "other rows" },
    { mark: { symbol: "star", fill: ink }, text: "landmark" },
    ...(scene.prototypes?.places ? [{ mark: { symbol: "diamond", stroke: ink, width: 1.6 }, text: "prototype" }] : []),
    { mark: { symbol: "x", stroke: ink, width: 1.6 }, text: scene.words.testError },
    ...(scene.plane || scene.classes.length === 2
      ? [{ mark: { symbol: "square", fill: MUTED, opacity: 0.25 }, text: "pale: margin" }]
      : []),
    ...(anchors ? [{ mark: { symbol: "square", stroke: ink }, text: "map axis" }] : []),
    ...(pin ? [swatch(GHOST.stroke, "pinned")] : []),
  ];
}

/** @type {(state: import("./state.js").State, look: Look) => HTMLElement[]} */
export function keyElements(state, look) {
  const { classes, words } = look.scene;
  const entries = keyEntries(look, "currentColor").map(({ mark, text }, at) => {
    const shown = cut(text.length > 40 ? (classes[at]?.brief ?? text) : text, 40);
    if (classes.length === 2 || at >= classes.length) return html("span", {}, glyph(mark), shown);
    const onclick = () => state.commit({ class: state.wanted.class === text ? null : text });
    return html("button", { "data-class": at, title: `Single out ${text}`, onclick }, glyph(mark), shown);
  });
  return [...entries, html("span", { class: "aside" }, words.sample)];
}
