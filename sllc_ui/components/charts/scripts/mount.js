// Mounts a grid on a page. A grid outlives its mount, so a remount costs no redraw.

import "../../../scripts/styles.js";
import { html } from "../../../../sllc_core/figures/stage/scripts/elements.js";
import { Grid } from "./grid.js";

const PLOTLY = new URL("../../../../plotly/plotly.min.js", import.meta.url).href;
const KEPT_MS = 2000;

/** @type {Map<string, Grid>} */
const grids = new Map();
const plotlyScript = Object.assign(html("script"), { onload: () => grids.forEach((grid) => grid.refresh()) });

/** @type {(data: GridData, call: Mounting) => void} */
export function mount(data, { parentElement, setTriggerValue }) {
  const needsPlotly = !plotlyScript.src && data.items.some((item) => "figure" in item);
  if (needsPlotly) document.head.append(Object.assign(plotlyScript, { src: PLOTLY }));
  const grid = grids.get(data.key) ?? new Grid(data);
  grids.set(data.key, grid);
  if (grid.element.parentElement !== parentElement) {
    parentElement.append(grid.element);
    grid.probe.reset(); // the theme may have changed while it was off the page
  }
  grid.send = (clicks) => setTriggerValue("clicked", { clicks });
  grid.update(data);
  setTimeout(dropUnmounted, KEPT_MS);
}

function dropUnmounted() {
  for (const [key, grid] of grids) if (!grid.element.isConnected && grids.delete(key)) grid.destroy();
}
