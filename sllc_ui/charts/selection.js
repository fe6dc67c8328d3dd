// The selected rows, shared by every chart and table on the page. An id looks like "train:12".

const page = (window.sllcCharts ??= { grids: new Map(), selected: new Set(), scope: null, plotly: null });

function select(ids) {
  if (!ids.length && !page.selected.size) return;
  page.selected = new Set(ids);
  for (const grid of page.grids.values()) grid.refresh();
}

function toggleSelection(id, extend) {
  const others = extend ? [...page.selected].filter((each) => each !== id) : [];
  const wasOn = page.selected.has(id) && (extend || page.selected.size === 1);
  select(wasOn ? others : [...others, id]);
}

function isLinked(trace) {
  return (trace.meta === "train" || trace.meta === "test") && Array.isArray(trace.customdata);
}

function pointIds(points) {
  return points.filter((point) => isLinked(point.data)).map((point) => `${point.data.meta}:${point.customdata}`);
}

function markSelection(traces) {
  if (!page.selected.size) return;
  for (const trace of traces.filter(isLinked)) {
    const ids = trace.customdata.map((row) => `${trace.meta}:${row}`);
    trace.selectedpoints = ids.flatMap((id, index) => (page.selected.has(id) ? [index] : []));
    trace.selected = { marker: { size: trace.marker.size + (page.selected.size < 10 ? 7 : 2) } };
    trace.unselected = { marker: { opacity: 0.18 } };
  }
}
