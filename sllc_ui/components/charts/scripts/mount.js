// Mounts a grid in Streamlit, which calls for every message. A grid outlives its mount, so a remount costs no redraw.

import { create } from "./elements.js";
import { Grid } from "./grid.js";
import { select, selectionEvents } from "./selection.js";

/** @type {Map<string, Grid>} */
const grids = new Map();
let scope = "";

const refreshAll = () => grids.forEach((grid) => grid.refresh());
const plotlyScript = Object.assign(create("script"), { onload: refreshAll });
selectionEvents.addEventListener("change", refreshAll);

/**
 * @param {{data: Uint8Array, parentElement: HTMLElement, setTriggerValue: (name: string, value: object) => void}} call
 * @returns {() => void} What to call on unmounting.
 */
export function mount({ data: bytes, parentElement, setTriggerValue }) {
  /** @type {GridData} */
  const data = JSON.parse(new TextDecoder().decode(bytes));
  if (!plotlyScript.src) document.head.append(Object.assign(plotlyScript, { src: data.plotly }));
  if (data.scope && data.scope !== scope) {
    scope = data.scope;
    select([]);
  }
  const grid = grids.get(data.key) ?? new Grid(data);
  grids.set(data.key, grid);
  if (grid.element.parentElement !== parentElement) parentElement.append(grid.element);
  grid.send = (clicks) => setTriggerValue("clicked", { clicks });
  grid.update(data);
  return () =>
    setTimeout(() => {
      if (grid.element.isConnected || grids.get(data.key) !== grid) return;
      grids.delete(data.key);
      grid.destroy();
    }, 2000);
}
