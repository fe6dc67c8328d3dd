// A key, then titled cells that each hold a chart or a table.

import { Chart } from "./chart.js";
import { create } from "./elements.js";
import { Table } from "./table.js";
import { onThemeChange, readTheme } from "./theme.js";

/** @typedef {{element: HTMLElement, title: HTMLElement, caption: HTMLElement, content: Chart | Table}} Cell */

export class Grid {
  element = create("div", "sllc-grid");
  legend = this.element.appendChild(create("div", "sllc-key"));
  body = this.element.appendChild(create("div", "sllc-cells"));
  legendShown = "";
  /** @type {Cell[]} */
  cells = [];
  /** @type {[time: number, click: ChartClick][]} */
  clicks = [];
  /** @type {(clicks: Grid["clicks"]) => void} */
  send = () => {};

  /** @param {GridData} data */
  constructor(data) {
    this.data = data;
    const later = () => requestAnimationFrame(() => this.refresh());
    this.resizes = new ResizeObserver(later);
    this.resizes.observe(this.element);
    onThemeChange(this.element, later);
  }

  /** @param {GridData} data */
  update(data) {
    this.data = data;
    this.body.style.setProperty("--columns", `${data.columns}`);
    this.body.style.setProperty("--height", `${data.height}px`);
    const legend = JSON.stringify(data.legend);
    if (legend !== this.legendShown) this.legend.replaceChildren(...data.legend.map((entry) => this.keyEntry(entry)));
    this.legendShown = legend;
    data.items.forEach((item, index) => {
      const kind = "table" in item ? Table : Chart;
      if (!(this.cells[index]?.content instanceof kind)) this.putCell(index, new kind(this, index));
      const { title, caption } = this.cells[index];
      if (title.textContent !== item.title) title.textContent = item.title;
      if (caption.textContent !== item.caption) caption.textContent = item.caption;
    });
    this.cells.splice(data.items.length).forEach(dropCell);
    this.refresh();
  }

  // Charts in view are drawn at once. The others wait until the user pauses.
  refresh(all = false) {
    if (!this.element.isConnected) return;
    const theme = readTheme(this.element);
    const due = this.cells.map(({ content }) => all || isInView(content.element));
    this.cells.forEach(({ content }, index) => {
      const item = this.data.items[index];
      if (content instanceof Table) content.show(/** @type {TableItem} */ (item));
      else if (due[index] && "Plotly" in window) content.show(/** @type {ChartItem} */ (item), theme);
    });
    clearTimeout(this.timer);
    if (due.includes(false)) this.timer = setTimeout(() => this.refresh(true), 600);
  }

  /**
   * A busy server sees only the last message, so each one repeats the recent clicks.
   * @param {ChartClick} click
   */
  report(click) {
    const now = performance.timeOrigin + performance.now();
    this.clicks = [...this.clicks.filter(([time]) => now - time < 10000), [now, click]];
    this.send(this.clicks);
  }

  /** @param {GridData["legend"][number]} entry */
  keyEntry({ glyph, colour, label }) {
    const mark = create("span", "sllc-glyph", glyph);
    if (colour !== this.data.ink) mark.style.color = colour;
    const entry = create("span");
    entry.append(mark, label);
    return entry;
  }

  /** @type {(index: number, content: Chart | Table) => void} */
  putCell(index, content) {
    const element = create("figure", "sllc-cell");
    const head = element.appendChild(create("div", "sllc-head"));
    const title = head.appendChild(create("span", "sllc-title"));
    if (content instanceof Chart) {
      for (const format of ["svg", "png"]) {
        const button = head.appendChild(create("button", "", format.toUpperCase()));
        button.title = `Download this figure as ${format.toUpperCase()}`;
        button.onclick = () => content.download(format);
      }
    }
    const caption = create("figcaption");
    element.append(content.element, caption);
    this.body.insertBefore(element, this.cells[index]?.element ?? null);
    if (this.cells[index]) dropCell(this.cells[index]);
    this.cells[index] = { element, title, caption, content };
  }

  destroy() {
    this.resizes.disconnect();
    this.cells.forEach(dropCell);
  }
}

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
