// One step, for both methods, as a file: dark on white whatever the theme, with its own title and key.

import { html, svg } from "./elements.js";
import { keyEntries } from "./key.js";
import { STEPS, zoomName } from "./panel.js";
import { FilePen } from "./pens.js";
import { Plot } from "./plot.js";

const THEME = { ink: "#1f2430", paper: "#ffffff", em: 16 };
const SIZE = { width: 480, height: 440 };
const GAP = 30;

/** @type {(look: Look, step: import("./panel.js").Step, title: string) => SVGElement} */
function still(look, step, title) {
  const width = 2 * SIZE.width + 3 * GAP;
  const lettering = { "font-family": "sans-serif", "font-size": THEME.em - 2, color: THEME.ink };
  const root = svg("svg", { width, ...lettering }, svg("rect", { width: "100%", height: "100%", fill: THEME.paper }));
  const pen = new FilePen(root);
  [look.frame.sllc, look.scene.cosine].forEach((model, at) => {
    const left = GAP + at * (SIZE.width + GAP);
    if (!model) return pen.text(look.scene.words.noCosine, left, GAP, { anchor: "start" });
    pen.text(`${model.name}: ${title}${look.exact || at ? "" : " (approximate)"}`, left, GAP, {
      anchor: "start",
      bold: true,
    });
    const group = root.appendChild(svg("g", { transform: `translate(${left},${2 * GAP})` }));
    STEPS[step](new Plot(new FilePen(group), SIZE, THEME, look.zooms[zoomName(look, step, model)]), look, model);
  });
  let [x, y] = [GAP, SIZE.height + 3 * GAP];
  for (const { mark, text } of step === "matrix" ? [] : keyEntries(look, THEME.ink)) {
    const room = 36 + 7.5 * text.length;
    if (x + room > width) [x, y] = [GAP, y + GAP];
    pen.mark({ ...mark, size: mark.symbol === "star" ? 7 : 4.5 }, x + 5, y);
    pen.text(text, x + 16, y, { anchor: "start" });
    x += room;
  }
  root.setAttribute("height", String(y + GAP));
  return root;
}

/** @type {(look: Look, step: import("./panel.js").Step, title: string, format: string) => Promise<void>} */
export async function save(look, step, title, format) {
  const text = new XMLSerializer().serializeToString(still(look, step, title));
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  if (format === "png") {
    const image = html("img", { src: href });
    await image.decode();
    const canvas = html("canvas", { width: 2 * image.width, height: 2 * image.height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  html("a", { href, download: `sllc-${step}.${format}` }).click();
}
