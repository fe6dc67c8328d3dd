// Mounts a grid on a page. A grid outlives its mount, so a remount costs no redraw.

import "./styles.js";
import { Grid } from "../../sllc_core/figures/charts/scripts/grid.js";
import { PLOTLY } from "./routes.js";

const KEPT_MS = 2000;

/** @type {Map<string, Grid>} */
const grids = new Map();

/** @type {(data: GridData & {key: string}, call: Mounting) => void} */
export function mount(data, { parentElement, setTriggerValue }) {
  const grid = grids.get(data.key) ?? new Grid(data, PLOTLY);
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
