// Tells single clicks from double ones, and finds where they fall. Plotly's own events give the nearest
// point rather than the place, and announce the first half of a double click as a click.

import { DRAG_HANDLE, PLOTTING_AREA } from "./plotly_markup.js";

/** The longest pause within a double click, in milliseconds, and the furthest slip, in pixels. */
const PAUSE = 500;
const SLIP = 16;

/** @typedef {{x: number, y: number, shiftKey: boolean}} Place In the units of the axes. */

/**
 * On a chart that can zoom, a click waits to see whether another follows. On any other, each counts at once.
 * @param {PlotlyElement} plot
 * @param {{single: (place: Place, points: PlotlyEvent["points"]) => void, double: () => void}} on
 */
export function watchClicks(plot, on) {
  /** @type {PointerEvent | null} */
  let press = null;
  /** @type {PlotlyEvent["points"]} */
  let pressedPoints = [];
  let last = { x: 0, y: 0, time: -Infinity, timer: 0 };
  let isRepeat = false;

  plot.addEventListener("pointerdown", (event) => {
    press = event;
    pressedPoints = [];
    isRepeat = event.timeStamp - last.time < PAUSE && Math.hypot(event.x - last.x, event.y - last.y) < SLIP;
    if (isRepeat) clearTimeout(last.timer);
  });
  plot.addEventListener("pointercancel", () => (press = null)); // the touch became a scroll
  plot.on("plotly_click", (event) => pressedPoints.push(...event.points));

  // Plotly repeats the browser's click, and after a tap gives it no place. So a press counts once, where it began.
  plot.addEventListener("click", (event) => {
    if (!press) return;
    const { target, x, y, shiftKey } = press;
    press = null;
    if (!(target instanceof Element && target.matches(DRAG_HANDLE))) return;
    const { xaxis, yaxis } = plot.layout;
    const box = target.getBoundingClientRect();
    const place = {
      x: valueAt(xaxis, (x - box.left) / box.width),
      y: valueAt(yaxis, (box.bottom - y) / box.height),
      shiftKey,
    };
    const points = pressedPoints; // with the lasso in hand, Plotly finds them only after this event
    const single = () => plot.isConnected && target.matches(PLOTTING_AREA) && on.single(place, points);
    if (xaxis.fixedrange && yaxis.fixedrange) single();
    else last = { x, y, time: event.timeStamp, timer: isRepeat ? setTimeout(on.double) : setTimeout(single, PAUSE) };
  });
}

/** @type {(axis: PlotlyAxes[string], share: number) => number} */
function valueAt({ range: [start, end], type }, share) {
  const value = start + share * (end - start);
  return type === "log" ? 10 ** value : value;
}
