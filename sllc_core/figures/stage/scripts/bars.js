// Signed bars with whiskers, one a line, and the panel of the columns that matter.

import { extent } from "./arithmetic.js";
import { MUTED } from "./colours.js";
import { html } from "./elements.js";

/** @type {(value: number, decimals: number) => string} */
export function signed(value, decimals) {
  const size = Math.abs(value).toFixed(decimals);
  return (Number(size) ? (value < 0 ? "−" : "+") : "") + size;
}

/**
 * A track for each value, all on one scale, and its figure.
 * @type {(values: number[], errors: number[], colourOf: (at: number) => string, decimals: number) => HTMLElement[][]}
 */
export function bars(values, errors, colourOf, decimals) {
  const [low, high] = extent([0, ...values.flatMap((value, at) => [value - errors[at], value + errors[at]])]);
  const share = (/** @type {number} */ length) => `${(100 * length) / (high - low || 1)}%`;
  /** @type {(kind: string, from: number, to: number, colour?: string) => HTMLElement} */
  const span = (kind, from, to, colour = "currentcolor") => {
    const style = `left: ${share(Math.min(from, to) - low)}; width: ${share(Math.abs(to - from))}; background: ${colour}`;
    return html("i", { class: kind, style });
  };
  return values.map((value, at) => {
    const [figure, error] = [signed(value, decimals), errors[at]];
    const parts = [
      span("bar", 0, value, colourOf(at)),
      span("whisker", value - error, value + error),
      span("zero", 0, 0),
    ];
    const title = `${figure} ± ${error.toFixed(decimals)}`;
    return [html("span", { class: "track", title }, ...parts), html("span", { class: "figure", title }, figure)];
  });
}

/** @type {(name: string) => HTMLElement} */
export const nameCell = (name) => html("span", { class: "column", title: name }, name);

export class Importance {
  element = html("div", { class: "importance" });

  /** @param {ImportanceData} data */
  show({ lines, colour, sentence }) {
    const [values, errors] = [lines.map(({ value }) => value), lines.map(({ error = 0 }) => error)];
    const isFaint = (/** @type {number} */ at) => lines[at].isFaint ?? Math.abs(values[at]) <= errors[at];
    const drawn = bars(values, errors, (at) => (isFaint(at) ? MUTED : colour), 1);
    if (!errors.some(Boolean)) drawn.forEach(([, figure], at) => figure.replaceChildren(values[at].toFixed(0)));
    const shown = lines.map(({ name }, at) => html("div", {}, nameCell(name), ...drawn[at]));
    this.element.replaceChildren(html("p", { class: "aside" }, sentence), html("div", { class: "lines" }, ...shown));
  }
}
