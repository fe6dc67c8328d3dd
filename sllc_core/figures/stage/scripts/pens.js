// A picture is drawn through a pen: on screen, marks on a canvas under real text; in a file, SVG throughout.

import { remembered } from "./arithmetic.js";
import { changed, html, svg } from "./elements.js";

const STAR = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map((at) =>
  [Math.sin((at * Math.PI) / 5), -Math.cos((at * Math.PI) / 5)].map((part) => part * (at % 2 ? 0.45 : 1)),
);

/**
 * Outlines of radius about 1, named as Plotly names them.
 * @type {Record<string, string>}
 */
const SYMBOLS = {
  circle: "M1,0A1,1 0 1,1 -1,0A1,1 0 1,1 1,0Z",
  "triangle-up": "M0,-1.25L1.15,.8H-1.15Z",
  square: "M-.88,-.88H.88V.88H-.88Z",
  diamond: "M0,-1.25L1.1,0L0,1.25L-1.1,0Z",
  "triangle-down": "M0,1.25L1.15,-.8H-1.15Z",
  cross: "M-.4,-1.15H.4V-.4H1.15V.4H.4V1.15H-.4V.4H-1.15V-.4H-.4Z",
  "triangle-left": "M-1.25,0L.8,1.15V-1.15Z",
  "triangle-right": "M1.25,0L-.8,1.15V-1.15Z",
  hourglass: "M-1,-1H1L-1,1H1Z",
  x: "M-1,-1L1,1M-1,1L1,-1",
  star: `M${STAR.join("L")}Z`,
};

/** @type {(mark: Mark) => string} */
const outlineOf = ({ symbol, dot }) => SYMBOLS[symbol] + (dot ? "M.12,0a.12,.12 0 1,1 0,-.001" : "");

/** @type {(context: CanvasRenderingContext2D, outline: string, paint: Paint, unit?: number) => void} */
function paintPath(context, outline, { fill, stroke, width = 1, opacity = 1, dash = [] }, unit = 1) {
  const path = new Path2D(outline);
  Object.assign(context, { globalAlpha: opacity, fillStyle: fill, strokeStyle: stroke, lineWidth: width / unit });
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  context.setLineDash(dash);
  if (stroke) context.stroke(path);
  if (fill) context.fill(path);
  context.globalAlpha = 1;
}

/** @type {(canvas: HTMLCanvasElement, willReadFrequently?: boolean) => CanvasRenderingContext2D} */
const contextOf = (canvas, willReadFrequently = false) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently }));

const sprite = remembered((/** @type {Mark} */ mark, /** @type {number} */ density) => {
  const side = 2 * Math.ceil(density * (1.25 * mark.size + (mark.width ?? 1) / 2));
  const context = contextOf(html("canvas", { width: side, height: side }), true);
  context.setTransform(density * mark.size, 0, 0, density * mark.size, side / 2, side / 2);
  paintPath(context, outlineOf(mark), mark, mark.size);
  return context.getImageData(0, 0, side, side);
});

/**
 * Lay a sprite over a sheet. Without a GPU, this is several times quicker than a canvas call for each mark.
 * @type {(sheet: ImageData, sprite: ImageData, left: number, top: number) => void}
 */
function stamp({ data, width, height }, { data: ink, width: side }, left, top) {
  for (let y = Math.max(-top, 0); y < side && top + y < height; y++) {
    for (let x = Math.max(-left, 0); x < side && left + x < width; x++) {
      const from = 4 * (y * side + x);
      const over = ink[from + 3];
      if (!over) continue;
      const to = 4 * ((top + y) * width + left + x);
      const opacity = over + data[to + 3] * (1 - over / 255);
      for (let part = 0; part < 3; part++) data[to + part] += ((ink[from + part] - data[to + part]) * over) / opacity;
      data[to + 3] = opacity;
    }
  }
}

/**
 * `colourAt` gives each pixel, line by line from the top, as 0xAABBGGRR.
 * @type {(width: number, height: number, colourAt: (at: number) => number) => HTMLCanvasElement}
 */
export function bitmap(width, height, colourAt) {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < pixels.length; at++) pixels[at] = colourAt(at);
  const canvas = html("canvas", { width, height });
  contextOf(canvas, true).putImageData(image, 0, 0);
  return canvas;
}

/** @type {(text: string, x: number, y: number, lettering?: Lettering) => SVGElement} */
function textElement(text, x, y, { anchor = "middle", upright, colour = "currentColor", bold, scale = 1 } = {}) {
  const transform = `translate(${x.toFixed(1)},${y.toFixed(1)})rotate(${upright ? -90 : 0})scale(${scale})`;
  const weight = bold ? 600 : undefined;
  return svg("text", { transform, dy: "0.35em", "text-anchor": anchor, fill: colour, "font-weight": weight }, text);
}

/** @implements {Pen} */
export class ScreenPen {
  constructor() {
    this.canvas = html("canvas");
    this.context = contextOf(this.canvas);
    this.labels = svg("svg", { class: "labels" });
    /** @type {Parameters<Pen["text"]>[]} */
    this.texts = [];
    /** @type {Map<string, SVGElement>} */
    this.written = new Map();
    this.density = 1;
    /** Marks gather here until something else is drawn. */
    this.sheet = new ImageData(1, 1);
    this.carrier = html("canvas");
    this.hasMarks = false;
  }

  /**
   * @param {{width: number, height: number}} size
   * @param {() => void} draw
   */
  redraw({ width, height }, draw) {
    this.density = devicePixelRatio;
    if (changed(this.canvas, [width, height, this.density])) {
      this.sheet = new ImageData(Math.ceil(width * this.density), Math.ceil(height * this.density) || 1);
      for (const canvas of [this.canvas, this.carrier]) {
        Object.assign(canvas, { width: this.sheet.width, height: this.sheet.height });
      }
    }
    this.context.setTransform(this.density, 0, 0, this.density, 0, 0);
    this.context.clearRect(0, 0, width + 1, height + 1); // the canvas is rounded up to whole pixels
    this.texts = [];
    draw();
    this.flush();
    // Laying out text is slow, so the elements that are as they were stay.
    const labels = new Map(this.texts.map((text) => [JSON.stringify(text), text]));
    for (const [key, element] of this.written) {
      if (labels.delete(key)) continue;
      element.remove();
      this.written.delete(key);
    }
    for (const [key, text] of labels) this.written.set(key, this.labels.appendChild(textElement(...text)));
  }

  flush() {
    if (!this.hasMarks) return;
    const { sheet, density } = this;
    contextOf(this.carrier).putImageData(sheet, 0, 0);
    this.context.imageSmoothingEnabled = false;
    this.context.drawImage(this.carrier, 0, 0, sheet.width / density, sheet.height / density);
    sheet.data.fill(0);
    this.hasMarks = false;
  }

  /** @type {Pen["path"]} */
  path(outline, paint) {
    this.flush();
    paintPath(this.context, outline, paint);
  }

  /** @type {Pen["mark"]} */
  mark(mark, x, y) {
    const image = sprite(mark, this.density);
    const half = image.width / 2;
    stamp(this.sheet, image, Math.round(x * this.density) - half, Math.round(y * this.density) - half);
    this.hasMarks = true;
  }

  /** @type {Pen["image"]} */
  image(image, { x, y, width, height }, smooth = false) {
    this.flush();
    this.context.imageSmoothingEnabled = smooth;
    this.context.drawImage(image, x, y, width, height);
  }

  /** @type {Pen["text"]} */
  text(...text) {
    this.texts.push(text);
  }

  /** @type {Pen["clipped"]} */
  clipped({ x, y, width, height }, draw) {
    this.flush();
    this.context.save();
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.context.clip();
    draw();
    this.flush();
    this.context.restore();
  }
}

/** @type {(paint: Paint, unit?: number) => Record<string, any>} */
function painted({ fill = "none", stroke, width = 1, opacity, dash }, unit = 1) {
  const lines = { stroke, "stroke-width": width / unit, "stroke-dasharray": dash, "stroke-linecap": "round" };
  return { fill, opacity, "paint-order": "stroke", "stroke-linejoin": "round", ...lines };
}

/** @type {(mark: Mark, x: number, y: number) => SVGElement} */
export function markElement(mark, x, y) {
  const transform = `translate(${x.toFixed(1)},${y.toFixed(1)})scale(${mark.size})`;
  return svg("path", { d: outlineOf(mark), transform, ...painted(mark, mark.size) });
}

/** @implements {Pen} */
export class FilePen {
  /** @param {SVGElement} group */
  constructor(group) {
    this.group = group;
  }

  /** @type {Pen["path"]} */
  path(outline, paint) {
    this.group.append(svg("path", { d: outline, ...painted(paint) }));
  }

  /** @type {Pen["mark"]} */
  mark(mark, x, y) {
    this.group.append(markElement(mark, x, y));
  }

  /** @type {Pen["image"]} */
  image(image, box, smooth = false) {
    const style = smooth ? undefined : "image-rendering: pixelated";
    this.group.append(svg("image", { href: image.toDataURL(), preserveAspectRatio: "none", style, ...box }));
  }

  /** @type {Pen["text"]} */
  text(...text) {
    this.group.append(textElement(...text));
  }

  /** @type {Pen["clipped"]} */
  clipped(box, draw) {
    const outer = this.group;
    this.group = outer.appendChild(svg("svg", { ...box, viewBox: [box.x, box.y, box.width, box.height].join(" ") }));
    draw();
    this.group = outer;
  }
}
