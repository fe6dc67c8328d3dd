// Pictures side by side as a file: dark on white whatever the theme, with their titles and a key.

import { html, svg } from "./elements.js";
import { FilePen } from "./pens.js";
import { Plot } from "./plot.js";
import { PRINT } from "./theme.js";

/** @typedef {{title: string, zoom?: number[], draw: (plot: Plot) => void}} Part */

const SIZE = { width: 480, height: 440 };
const GAP = 30;

/** @type {(onSave: (format: string) => void) => HTMLElement} */
export function saveButtons(onSave) {
  const buttons = ["PNG", "SVG"].map((name) =>
    html("button", { title: `Save this figure as ${name}`, onclick: () => onSave(name.toLowerCase()) }, name),
  );
  return html("span", { class: "savers" }, ...buttons);
}

/** @type {(parts: Part[], key: KeyEntry[]) => SVGElement} */
function drawing(parts, key) {
  const width = parts.length * (SIZE.width + GAP) + GAP;
  const lettering = { "font-family": PRINT.font, "font-size": PRINT.em - 2, color: PRINT.ink };
  const root = svg("svg", { width, ...lettering }, svg("rect", { width: "100%", height: "100%", fill: PRINT.paper }));
  const pen = new FilePen(root);
  parts.forEach(({ title, zoom, draw }, at) => {
    const left = GAP + at * (SIZE.width + GAP);
    pen.text(title, left, GAP, { anchor: "start", bold: true });
    const group = root.appendChild(svg("g", { transform: `translate(${left},${2 * GAP})` }));
    draw(new Plot(new FilePen(group), SIZE, PRINT, zoom));
  });
  let [x, y] = [GAP, SIZE.height + 3 * GAP];
  for (const { mark, text } of key) {
    const room = 36 + 7.5 * text.length;
    if (x + room > width) [x, y] = [GAP, y + GAP];
    pen.mark({ ...mark, size: mark.symbol === "star" ? 7 : 4.5 }, x + 5, y);
    pen.text(text, x + 16, y, { anchor: "start" });
    x += room;
  }
  root.setAttribute("height", String(y + GAP));
  return root;
}

/** @type {(filename: string, format: string, parts: Part[], keyIn: (ink: string) => KeyEntry[]) => Promise<void>} */
export async function save(filename, format, parts, keyIn) {
  const text = new XMLSerializer().serializeToString(drawing(parts, keyIn(PRINT.ink)));
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  if (format === "png") {
    const image = html("img", { src: href });
    await image.decode();
    const canvas = html("canvas", { width: 2 * image.width, height: 2 * image.height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  html("a", { href, download: `${filename}.${format}` }).click();
}
