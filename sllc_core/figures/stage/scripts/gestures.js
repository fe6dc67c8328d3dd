// What a mouse, a finger or the keyboard does to the points in a picture of the plane.

import { least } from "./arithmetic.js";

/** In pixels: how near a point must be, and how far apart a stroke sets its points. */
const [MOUSE_REACH, TOUCH_REACH, SPACING] = [10, 18, 20];
const KEY_STEP = 0.02;
const KEY_RUN_MS = 600;
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * Let the editor take a panel's events first. Those that it leaves select and zoom as in any panel.
 * @type {(panel: import("./panel.js").Panel, editor: import("./editor.js").Editor) => void}
 */
export function editIn(panel, editor) {
  const { element } = panel;
  const { state } = editor;
  /** @type {{start: Pair, last: Pair | null, point: Point | null, touched: Set<number>} | null} */
  let gesture = null;

  /** @type {(place: Pair, reach: number) => number | undefined} */
  const rowAt = ([x, y], reach) => {
    const targets = panel.plot?.targets.filter(({ row }) => editor.allows(row)) ?? [];
    const distance = (/** @type {{x: number, y: number}} */ target) => Math.hypot(target.x - x, target.y - y);
    const nearest = least(targets, distance);
    return nearest && distance(nearest) <= reach ? nearest.row : undefined;
  };
  const rowUnder = (/** @type {PointerEvent} */ event) =>
    rowAt(panel.placeOf(event), event.pointerType === "touch" ? TOUCH_REACH : MOUSE_REACH);

  /** @param {PointerEvent} event */
  const apply = (event) => {
    const [place, { plot }, { tool }] = [panel.placeOf(event), panel, editor];
    if (!gesture || !plot) return;
    const from = gesture.last ?? gesture.start;
    const distance = Math.hypot(place[0] - from[0], place[1] - from[1]);
    if (gesture.point) {
      if (!gesture.last && distance < 4) return;
      editor.move(gesture.point, plot.valuesAt(...place));
    } else if (typeof tool === "number") {
      if ((gesture.last && distance < SPACING) || !plot.contains(...place)) return;
      editor.add(plot.valuesAt(...place), tool);
    } else {
      const row = rowUnder(event);
      const number = state.scene.rows.number[row ?? -1];
      if (row !== undefined && !gesture.touched.has(number)) editor[tool === "flip" ? "flip" : "erase"](row);
      gesture.touched.add(number);
    }
    gesture.last = place;
    panel.wasDragged = panel.tip.hidden = true;
  };

  /** @type {<Name extends keyof HTMLElementEventMap>(name: Name, take: (event: HTMLElementEventMap[Name]) => unknown) => void} */
  const on = (name, take) =>
    element.addEventListener(name, (event) => editor.isOn && take(event) && event.stopImmediatePropagation(), {
      capture: true,
      passive: false,
    });

  on("pointerdown", (event) => {
    const row = rowUnder(event);
    const isMove = editor.tool === "move";
    if (event.button || state.choices.lasso || (isMove && row === undefined)) return false;
    const point = isMove && row !== undefined ? editor.pointOf(row) : null;
    gesture = { start: panel.placeOf(event), last: null, point, touched: new Set() };
    panel.wasDragged = false;
    element.setPointerCapture(event.pointerId);
    apply(event);
    return true;
  });
  on("pointermove", (event) => {
    if (gesture) apply(event);
    else element.style.cursor = editor.tool === "move" && rowUnder(event) !== undefined ? "grab" : "";
    return gesture;
  });
  on("pointerup", () => {
    if (gesture && state.isUncommitted) state.commit();
    gesture = null;
  });
  on("pointercancel", () => {
    if (gesture && "edits" in state.held) editor.history.pop();
    if (gesture) state.cancel();
    gesture = null;
  });
  // A swipe up or down scrolls the page, unless it starts on the selected point, or a tool is in hand.
  on("touchstart", (event) => {
    const selected = state.scene.rows.number[state.choices.current ?? -1];
    if (gesture && (!gesture.point || gesture.point.number === selected)) event.preventDefault();
  });
  on("keydown", (event) => {
    const row = state.choices.current;
    const key = event.key.toLowerCase();
    const hasTools = editor.only === null && editor.element.isConnected;
    if (key === "z" && hasTools) editor.undo();
    else if (row === null || !editor.allows(row) || event.ctrlKey || event.metaKey || event.altKey) return false;
    else {
      const point = editor.pointOf(row);
      const shifted = (/** @type {Pair} */ steps) =>
        (panel.plot?.ranges ?? []).map(
          ([low, high], axis) => point.place[axis] + KEY_STEP * steps[axis] * (high - low),
        );
      if (event.shiftKey && ARROWS[event.key]) editor.move(point, shifted(ARROWS[event.key]));
      else if (!hasTools) return false;
      else if (key === "a") editor.add(shifted([1, 1]), typeof editor.tool === "number" ? editor.tool : point.label);
      else if (key === "f") editor.flip(row);
      else if (key === "delete" || key === "backspace") editor.erase(row);
      else return false;
      if (state.isUncommitted) state.commitAfter(event.shiftKey ? KEY_RUN_MS : 0);
    }
    event.preventDefault();
    return true;
  });
}
