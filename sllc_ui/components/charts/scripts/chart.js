// One Plotly chart. It redraws only when something it shows has changed.

import { watchClicks } from "./clicks.js";
import { create } from "./elements.js";
import { TOOL_BUTTON } from "./plotly_markup.js";
import { markSelection, pointIds, select, selected, toggleSelection } from "./selection.js";
import { PRINT_THEME, themedFigure } from "./theme.js";

export class Chart {
  element = /** @type {PlotlyElement} */ (/** @type {HTMLElement} */ (create("div", "sllc-plot")));
  /** @type {ChartItem | undefined} */
  item;
  /** @type {Record<string, number[]>} */
  zoom = {};
  axes = "";
  /** @type {object | undefined} */
  config;
  /** @type {unknown[]} */
  shown = [];
  // On a touch screen a drag must scroll the page, until the user picks a tool.
  dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";

  /**
   * @param {import("./grid.js").Grid} grid
   * @param {number} index
   */
  constructor(grid, index) {
    this.grid = grid;
    this.index = index;
    this.element.role = "img";
  }

  /** @type {(item: ChartItem, theme: ChartTheme) => void} */
  show(item, theme) {
    const { scope } = this.grid.data;
    const { clientWidth: width, clientHeight: height } = this.element;
    const wanted = [item.figure, scope, selected, JSON.stringify(theme), width, height];
    if (!width || wanted.every((part, index) => part === this.shown[index])) return;
    const { data, layout } = themedFigure(item.figure, this.grid.data, theme);
    const axes = JSON.stringify([scope, layout.xaxis?.title?.text?.replace(/\(.*/, "")]);
    if (axes !== this.axes) this.zoom = {};
    const isFirst = !this.item;
    Object.assign(this, { item, axes, shown: wanted });
    this.applyZoom(layout);
    // Curves hidden through the legend stay hidden until the figure changes.
    const legend = { ...layout.legend, uirevision: item.figure };
    Object.assign(layout, { width, height, legend, dragmode: this.dragmode }, item.sharesKey && { showlegend: false });
    markSelection(data);
    this.element.ariaLabel = `${item.title}. ${item.caption}`;
    Plotly.react(this.element, data, layout, (this.config ??= this.makeConfig()));
    if (isFirst) this.listen();
    // These tools need a pointer, so they would only be dead stops for the keyboard.
    for (const tool of this.element.querySelectorAll(TOOL_BUTTON)) tool.setAttribute("tabindex", "-1");
  }

  /** @param {PlotlyAxes} layout */
  applyZoom(layout) {
    for (const [name, range] of Object.entries(this.zoom)) {
      layout[name] = Object.assign(layout[name] ?? {}, { range: [...range], autorange: false });
    }
  }

  makeConfig() {
    const click = () => {
      select([]);
      this.undoZoom();
    };
    const reset = { name: "reset", title: "Reset the view", icon: Plotly.Icons.home, click };
    return {
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      doubleClick: false,
      modeBarButtons: [["zoom2d", "pan2d", "lasso2d", reset]],
    };
  }

  // Plotly must finish with an event before it is asked to draw, hence the timeouts.
  listen() {
    const plot = this.element;
    plot.on("plotly_relayout", (change) => {
      this.dragmode = change.dragmode ?? this.dragmode;
      for (const key of Object.keys(change)) {
        const name = key.match(/^([xy]axis\d*)\.range/)?.[1];
        if (name) this.zoom[name] = [...plot.layout[name].range];
      }
    });
    plot.on("plotly_selected", (event) => event?.lassoPoints && setTimeout(() => select(pointIds(event.points))));
    // With the lasso in hand, Plotly unmarks this chart's points at a double click.
    plot.on("plotly_deselect", () => setTimeout(() => this.redraw()));
    watchClicks(plot, {
      single: ({ x, y, shiftKey }, points) => {
        const [id] = pointIds(points);
        if (this.grid.data.reportClicks) this.grid.report({ chart: this.index, x, y });
        else if (id) toggleSelection(id, shiftKey);
      },
      double: () => this.undoZoom(),
    });
  }

  undoZoom() {
    this.zoom = {};
    this.redraw();
  }

  redraw() {
    this.shown = [];
    this.grid.refresh();
  }

  /**
   * The file is dark on white whatever the theme, and carries its own title and legend.
   * @param {string} format
   */
  download(format) {
    if (!this.item) return;
    const { title, sharesKey } = this.item;
    const figure = themedFigure(this.item.figure, this.grid.data, PRINT_THEME);
    const size = { width: 900, height: 640 };
    this.applyZoom(figure.layout);
    Object.assign(figure.layout, size, sharesKey && { showlegend: true }, {
      title: { text: create("span", "", title).innerHTML, y: 0.97 },
      paper_bgcolor: "#ffffff",
      margin: { ...figure.layout.margin, t: 90 },
    });
    const slug = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
    Plotly.downloadImage(figure, { ...size, format, filename: slug.slice(0, 60), scale: format === "png" ? 2 : 1 });
  }

  destroy() {
    if (this.item) Plotly.purge(this.element);
  }
}
