// The selected rows, shared by every chart on the page. An id looks like "train:12".

/**
 * Replaced at every change, and never altered.
 * @type {ReadonlySet<string>}
 */
export let selected = new Set();

/** Fires "change". */
export const selectionEvents = new EventTarget();

/** @param {string[]} ids */
export function select(ids) {
  if (!ids.length && !selected.size) return;
  selected = new Set(ids);
  selectionEvents.dispatchEvent(new Event("change"));
}

/** @type {(id: string, extend: boolean) => void} */
export function toggleSelection(id, extend) {
  const others = extend ? [...selected].filter((each) => each !== id) : [];
  const wasOn = selected.has(id) && (extend || selected.size === 1);
  select(wasOn ? others : [...others, id]);
}

/** @param {PlotlyEvent["points"]} points */
export function pointIds(points) {
  return points.filter((point) => isLinked(point.data)).map((point) => `${point.data.meta}:${point.customdata}`);
}

/** @param {PlotlyTrace[]} traces */
export function markSelection(traces) {
  if (!selected.size) return;
  for (const trace of traces.filter(isLinked)) {
    Object.assign(trace, {
      selectedpoints: trace.customdata.flatMap((row, index) => (selected.has(`${trace.meta}:${row}`) ? [index] : [])),
      selected: { marker: { size: trace.marker.size + (selected.size < 10 ? 7 : 2) } },
      unselected: { marker: { opacity: 0.18 } },
    });
  }
}

/** @param {PlotlyTrace} trace */
function isLinked(trace) {
  return (trace.meta === "train" || trace.meta === "test") && Array.isArray(trace.customdata);
}
