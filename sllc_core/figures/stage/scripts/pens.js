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
export const SYMBOLS = {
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

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** Copying a small bitmap is several times quicker than filling a path. */
const sprite = remembered((/** @type {Mark} */ mark, /** @type {number} */ density) => {
  const side = 2 * Math.ceil(density * (1.25 * mark.size + (mark.width ?? 1)));
  const canvas = html("canvas", { width: side, height: side });
  contextOf(canvas).setTransform(density * mark.size, 0, 0, density * mark.size, side / 2, side / 2);
  paintPath(contextOf(canvas), SYMBOLS[mark.symbol], mark, mark.size);
  return canvas;
});

/**
 * `colourAt` gives each pixel, line by line from the top, as 0xAABBGGRR.
 * @type {(width: number, height: number, colourAt: (at: number) => number) => HTMLCanvasElement}
 */
export function bitmap(width, height, colourAt) {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < pixels.length; at++) pixels[at] = colourAt(at);
  const canvas = html("canvas", { width, height });
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

/** @type {(text: string, x: number, y: number, lettering?: Lettering) => SVGElement} */
function textElement(text, x, y, { anchor = "middle", upright, colour = "currentColor", bold } = {}) {
  const transform = `translate(${x.toFixed(1)},${y.toFixed(1)})${upright ? "rotate(-90)" : ""}`;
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
    this.density = 1;
  }

  /**
   * @param {{width: number, height: number}} size
   * @param {() => void} draw
   */
  redraw({ width, height }, draw) {
    this.density = devicePixelRatio;
    if (changed(this.canvas, [width, height, this.density])) {
      Object.assign(this.canvas, {
        width: Math.round(width * this.density),
        height: Math.round(height * this.density),
      });
    }
    this.context.setTransform(this.density, 0, 0, this.density, 0, 0);
    this.context.clearRect(0, 0, width, height);
    this.texts = [];
    draw();
    if (changed(this.labels, [JSON.stringify(this.texts)])) {
      this.labels.replaceChildren(...this.texts.map((each) => textElement(...each)));
    }
  }

  /** @type {Pen["path"]} */
  path(outline, paint) {
    paintPath(this.context, outline, paint);
  }

  /** @type {Pen["mark"]} */
  mark(mark, x, y) {
    const { density } = this;
    const image = sprite(mark, density);
    const side = image.width / density;
    const snapped = (/** @type {number} */ centre) => Math.round(centre * density) / density - side / 2;
    this.context.drawImage(image, snapped(x), snapped(y), side, side);
  }

  /** @type {Pen["image"]} */
  image(image, { x, y, width, height }, smooth = false) {
    this.context.imageSmoothingEnabled = smooth;
    this.context.drawImage(image, x, y, width, height);
  }

  /** @type {Pen["text"]} */
  text(...text) {
    this.texts.push(text);
  }

  /** @type {Pen["clipped"]} */
  clipped({ x, y, width, height }, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.context.clip();
    draw();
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
  return svg("path", { d: SYMBOLS[mark.symbol], transform, ...painted(mark, mark.size) });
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
