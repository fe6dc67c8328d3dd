// A key, then titled cells that each hold a Plotly chart, one of the stage's pictures, or a table.

import { html, write } from "../../stage/scripts/elements.js";
import { lassoButton } from "../../stage/scripts/options.js";
import { Picture } from "../../stage/scripts/picture.js";
import { saveButtons } from "../../stage/scripts/save.js";
import { RowSelection } from "../../stage/scripts/selection.js";
import { ThemeProbe } from "../../stage/scripts/theme.js";
import { Chart } from "./chart.js";
import { Table } from "./table.js";

/** @typedef {Chart | Table | Picture} Content */
/** @typedef {{kind: string, element: HTMLElement, title: HTMLElement, caption: HTMLElement, lasso: HTMLElement, content: Content}} Cell */

/** Updates that follow each other within this time come from a drag. */
const DRAG_MS = 80;

/** @type {Promise<unknown> | undefined} */
let plotlyLoaded;

export class Grid {
  probe = new ThemeProbe(() => this.refreshSoon());
  legend = html("div", { class: "sllc-key" });
  body = html("div", { class: "sllc-cells" });
  element = html("div", { class: "sllc-grid" }, this.probe.element, this.legend, this.body);
  /** @type {RowSelection} Shared by the pictures. */
  selection = Object.assign(new RowSelection(), { onChange: () => this.refreshSoon() });
  frame = 0;
  updates = 0;
  updatedAt = -Infinity;
  /** @type {Cell[]} */
  cells = [];
  /** @type {[time: number, click: ChartClick][]} */
  clicks = [];
  /** @type {(clicks: Grid["clicks"]) => void} */
  send = () => {};

  /**
   * @param {GridData} data
   * @param {string} plotly The script's address. It is large, so it is loaded for the first chart.
   */
  constructor(data, plotly) {
    this.plotly = plotly;
    this.data = data;
    this.resizes = new ResizeObserver(() => this.refreshSoon());
    this.resizes.observe(this.element);
  }

  /** @param {GridData} data */
  update(data) {
    if (data.scope !== this.data.scope) this.selection.clear();
    this.data = data;
    this.body.style.setProperty("--columns", `${data.columns}`);
    if (data.height) this.body.style.setProperty("--height", `${data.height}px`);
    if (!("Plotly" in window) && data.items.some((item) => "figure" in item)) {
      plotlyLoaded ??= new Promise((onload) => document.head.append(html("script", { src: this.plotly, onload })));
      plotlyLoaded.then(() => this.refresh());
    }
    data.items.forEach((item, index) => {
      const kind = "table" in item ? "table" : "figure" in item ? "figure" : "picture";
      if (this.cells[index]?.kind !== kind) this.putCell(index, kind, this.contentFor(kind, index));
      const { title, caption, lasso } = this.cells[index];
      write(title, item.title);
      write(caption, item.caption);
      lasso.hidden = !("picture" in item && item.hasRows);
    });
    this.cells.splice(data.items.length).forEach(dropCell);
    const isDragged = performance.now() - this.updatedAt < DRAG_MS;
    this.refresh(false, isDragged ? this.updates++ % this.cells.length : -1);
    this.updatedAt = performance.now();
    const keys = this.cells.map(({ content }) => ("keyElements" in content ? content.keyElements() : []));
    this.legend.replaceChildren(...(keys.find((key) => key.length) ?? []));
  }

  /** @type {(kind: string, index: number) => Content} */
  contentFor(kind, index) {
    if (kind === "picture") return new Picture(this.selection, String(index));
    return new (kind === "table" ? Table : Chart)(this, index);
  }

  refreshSoon() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.refresh());
  }

  // Plotly is slow, so only its charts in view are drawn at once. The others wait until the user pauses.
  // In a drag they take turns too, and only the cell at `turn` is due.
  refresh(all = false, turn = -1) {
    if (!this.element.isConnected) return;
    const { theme } = this.probe;
    const due = this.cells.map(({ content }, at) => all || ((turn < 0 || at === turn) && isInView(content.element)));
    const isLassoing = String(this.selection.choices.lasso);
    this.element.dataset.lasso = isLassoing;
    this.cells.forEach(({ content, lasso }, index) => {
      const item = this.data.items[index];
      lasso.ariaPressed = isLassoing;
      if (content instanceof Table) content.show(/** @type {TableItem} */ (item));
      else if (!(content instanceof Chart)) content.show(/** @type {PictureItem} */ (item), theme);
      else if (due[index] && "Plotly" in window) content.show(/** @type {ChartItem} */ (item), theme);
    });
    clearTimeout(this.timer);
    if (due.includes(false)) this.timer = setTimeout(() => this.refresh(turn < 0), turn < 0 ? 600 : DRAG_MS);
  }

  /**
   * Send a click, with the recent ones again, since of two at once Streamlit keeps the last.
   * @param {ChartClick} click
   */
  report(click) {
    if (!this.data.reportClicks) return;
    const now = performance.timeOrigin + performance.now();
    this.clicks = [...this.clicks.filter(([time]) => now - time < 10000), [now, click]];
    this.send(this.clicks);
  }

  /** @type {(index: number, kind: string, content: Content) => void} */
  putCell(index, kind, content) {
    const [title, caption] = [html("span", { class: "sllc-title" }), html("figcaption")];
    const lasso = Object.assign(lassoButton(this.selection), { className: "sllc-lasso" });
    const savers = content instanceof Table ? "" : saveButtons((format) => content.download(format, fileName(title)));
    const head = html("div", { class: "sllc-head" }, title, savers);
    const element = html("figure", { class: "sllc-cell" }, head, content.element, lasso, caption);
    this.body.insertBefore(element, this.cells[index]?.element ?? null);
    if (this.cells[index]) dropCell(this.cells[index]);
    this.cells[index] = { kind, element, title, caption, lasso, content };
  }

  destroy() {
    this.resizes.disconnect();
    this.cells.forEach(dropCell);
  }
}

/** @type {(title: Element) => string} */
const fileName = ({ textContent }) =>
  textContent
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 60);

/** @param {Cell} cell */
function dropCell({ element, content }) {
  if (content instanceof Chart) content.destroy();
  element.remove();
}

/** @param {HTMLElement} element */
function isInView(element) {
  const box = element.getBoundingClientRect();
  return box.top < window.innerHeight && box.bottom > 0;
}
