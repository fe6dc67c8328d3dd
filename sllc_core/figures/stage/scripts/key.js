// What the marks mean. With many classes, a class's entry singles it out.

import { MUTED, RAMP } from "./colours.js";
import { GHOST } from "./decision.js";
import { cut, html, short } from "./elements.js";
import { colourRange } from "./marks.js";
import { glyph } from "./row.js";

/** @type {(fill: string, text: string) => KeyEntry} */
const swatch = (fill, text) => ({ mark: { symbol: "square", fill }, text });

/** @type {(scene: RowSet, fill?: string) => KeyEntry[]} */
export const classEntries = ({ classes }, fill) =>
  classes.map(({ name, symbol, colour }) => ({ mark: { symbol, fill: fill ?? colour }, text: name }));

/** @type {(scene: RowSet, names: string[], ink: string) => KeyEntry[]} */
export function namedEntries({ words }, names, ink) {
  /** @type {Record<string, KeyEntry>} */
  const entries = {
    reasonable: { mark: { symbol: "circle", fill: MUTED }, text: "reasonable" },
    other: { mark: { symbol: "circle", stroke: MUTED }, text: "other rows" },
    heldOut: { mark: { symbol: "circle", stroke: MUTED, dot: true }, text: "held out for testing" },
    landmark: { mark: { symbol: "star", fill: ink }, text: "landmark" },
    prototype: { mark: { symbol: "diamond", stroke: ink, width: 1.6 }, text: "prototype" },
    error: { mark: { symbol: "x", stroke: ink, width: 1.6 }, text: words.testError },
    margin: { mark: { symbol: "square", fill: MUTED, opacity: 0.25 }, text: "faint: a close call" },
    anchor: { mark: { symbol: "square", stroke: ink }, text: "map axis" },
    pinned: swatch(GHOST.stroke, "before"),
  };
  return names.map((name) => ({ name, ...entries[name] }));
}

/** @type {(look: Look, ink: string) => KeyEntry[]} */
export function keyEntries({ scene, frame, colourBy, pin, anchors }, ink) {
  const column = colourBy === null ? null : scene.columns[colourBy];
  const entries = classEntries(scene, column ? MUTED : undefined);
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
  const names = [
    ...(frame.reasonable < scene.trainCount ? ["reasonable", "other"] : []),
    ...[scene.showsTests && "heldOut", "landmark", scene.prototypes?.places && "prototype", "error"],
    ...[(scene.plane || scene.classes.length === 2) && "margin", anchors && "anchor", pin && "pinned"],
  ].filter((name) => typeof name === "string");
  return [...entries, ...namedEntries(scene, names, ink)];
}

/** @type {(state: import("./state.js").State, look: Look) => HTMLElement[]} */
export function keyElements(state, look) {
  const { classes, words } = look.scene;
  const entries = keyEntries(look, "currentColor").map(({ mark, text }, at) => {
    const shown = cut(text.length > 40 ? (classes[at] ?? text) : text, 40);
    if (classes.length === 2 || at >= classes.length) return html("span", {}, glyph(mark), shown);
    const onclick = () => state.commit({ class: state.wanted.class === text ? null : text });
    return html("button", { "data-class": at, title: `Single out ${text}`, onclick }, glyph(mark), shown);
  });
  return [...entries, html("span", { class: "aside" }, words.sample)];
}
