// One Plotly chart. It redraws only when something it shows has changed.
// It keeps its own zoom: once a figure's range changes, `uirevision` drops that, and Plotly resets to the first range.

import { changed, html } from "../../stage/scripts/elements.js";
import { PRINT } from "../../stage/scripts/theme.js";

const DOUBLE_CLICK_MS = 500;
/** In pixels. In a narrower chart the tools do not fit beside the legend. */
const [NARROW, TOOLBAR_HEIGHT] = [420, 20];
/** On a touch screen a drag must scroll the page, until the user picks a tool. */
const FIRST_TOOL = matchMedia("(pointer: coarse)").matches ? false : "zoom";

export class Chart {
  element = /** @type {PlotlyElement} */ (/** @type {HTMLElement} */ (html("div", { class: "sllc-plot" })));
  /** @type {ChartItem | undefined} */
  item;
  /** @type {Record<string, number[]>} */
  zoom = {};
  /** @type {object | undefined} */
  config;

  /**
   * @param {import("./grid.js").Grid} grid
   * @param {number} index
   */
  constructor(grid, index) {
    this.grid = grid;
    this.index = index;
    this.element.role = "img";
  }

  /** @type {(item: ChartItem, theme: Theme) => void} */
  show(item, theme) {
    const { scope } = this.grid.data;
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !changed(this, [item.figure, scope, JSON.stringify(theme), width, height])) return;
    const { data, layout } = themed(item.figure, this.grid.data, theme);
    if (changed(this.element, [scope, layout.xaxis?.title?.text?.replace(/\(.*/, "")])) this.zoom = {};
    const isFirst = !this.item;
    this.item = item;
    this.applyZoom(layout);
    // The tool that was picked stays, and curves hidden through the legend stay hidden until the figure changes.
    const kept = { modebar: { uirevision: true }, legend: { ...layout.legend, uirevision: item.figure } };
    Object.assign(layout, { width, height, dragmode: FIRST_TOOL }, kept);
    const isCrowded = layout.showlegend && width < NARROW && !layout.xaxis?.fixedrange;
    if (isCrowded && layout.margin) layout.margin.t += TOOLBAR_HEIGHT;
    this.element.ariaLabel = `${item.title}. ${item.caption}`;
    // A chart that cannot be zoomed has no use for the tools, which would cover its cells.
    const displayModeBar = layout.xaxis?.fixedrange ? false : "hover";
    Plotly.react(this.element, data, layout, { ...(this.config ??= this.makeConfig()), displayModeBar });
    if (isFirst) this.listen();
    // These tools need a pointer, so they would only be dead stops for the keyboard.
    for (const tool of this.element.querySelectorAll("button")) tool.setAttribute("tabindex", "-1");
  }

  /** @param {PlotlyAxes} layout */
  applyZoom(layout) {
    for (const [name, range] of Object.entries(this.zoom)) {
      layout[name] = Object.assign(layout[name] ?? {}, { range: [...range], autorange: false });
    }
  }

  makeConfig() {
    const reset = { name: "Reset the view", icon: Plotly.Icons.home, click: () => this.undoZoom() };
    return {
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      doubleClick: false,
      doubleClickDelay: DOUBLE_CLICK_MS,
      modeBarButtons: [["zoom2d", "pan2d", reset]],
    };
  }

  // Plotly must finish with an event before it is asked to draw, hence the timeouts.
  listen() {
    const plot = this.element;
    plot.on("plotly_relayout", (change) => {
      for (const key of Object.keys(change)) {
        const name = key.match(/^([xy]axis\d*)\.range/)?.[1];
        if (name) this.zoom[name] = [...plot.layout[name].range];
      }
    });
    // Plotly announces both halves of a double click as clicks, so on a chart that zooms a click waits.
    let [clickTimer, lastDouble] = [0, -Infinity];
    plot.on("plotly_click", ({ points: [{ x, y }] }) => {
      const report = () => plot.isConnected && this.grid.report({ chart: this.index, x, y });
      clearTimeout(clickTimer);
      if (plot.layout.xaxis.fixedrange) report();
      else if (performance.now() - lastDouble > DOUBLE_CLICK_MS) clickTimer = setTimeout(report, DOUBLE_CLICK_MS);
    });
    plot.on("plotly_doubleclick", () => {
      clearTimeout(clickTimer);
      lastDouble = performance.now();
      setTimeout(() => this.undoZoom());
    });
  }

  undoZoom() {
    this.zoom = {};
    changed(this, [null]); // so that it is drawn again
    this.grid.refresh();
  }

  /**
   * Save the chart with its title, dark on white whatever the theme.
   * @type {(format: string, filename: string) => void}
   */
  download(format, filename) {
    if (!this.item) return;
    const { title } = this.item;
    const figure = themed(this.item.figure, this.grid.data, { ...PRINT, em: 14 });
    const size = { width: 900, height: 640 };
    this.applyZoom(figure.layout);
    Object.assign(figure.layout, size, {
      title: { text: html("span", {}, title).innerHTML, y: 0.97 },
      paper_bgcolor: PRINT.paper,
      margin: { ...figure.layout.margin, t: 90 },
    });
    Plotly.downloadImage(figure, { ...size, format, filename, scale: format === "png" ? 2 : 1 });
  }

  destroy() {
    if (this.item) Plotly.purge(this.element);
  }
}

/**
 * Read a figure, and give it the theme's ink and paper in place of the placeholders.
 * @type {(json: string, placeholders: GridData, theme: Theme) => PlotlyFigure}
 */
function themed(json, placeholders, theme) {
  /** @type {(text: string, name: "ink" | "paper") => string} */
  const swap = (text, name) => text.replaceAll(`"${placeholders[name]}"`, JSON.stringify(theme[name]));
  const figure = JSON.parse(swap(swap(json, "ink"), "paper"));
  const faint = "rgba(128,134,146,0.22)";
  const axis = { gridcolor: faint, linecolor: faint, zerolinecolor: faint, tickcolor: faint };
  figure.layout.template = {
    layout: {
      font: { family: theme.font, size: theme.em, color: theme.ink },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      xaxis: axis,
      yaxis: axis,
      hoverlabel: { bgcolor: theme.paper, font: { color: theme.ink } },
      modebar: { bgcolor: theme.paper, color: "#8a8f99", activecolor: theme.ink },
    },
  };
  const margin = figure.layout.margin ?? {};
  for (const side of "lrtb") if (side in margin) margin[side] *= Math.max(1, theme.em / 13);
  return figure;
}
