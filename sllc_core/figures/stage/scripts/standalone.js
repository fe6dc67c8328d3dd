// Mounts the stage on a page with no server, where `standalone.py` has left its parts.

import { changed, html } from "./elements.js";
import { Stage } from "./stage.js";
import { unpack } from "./unpack.js";

const THEME_CHECK_MS = 400;

const holder = document.getElementById("sllc-stage-parts");
if (holder) {
  const [scene, fit, options, path] = unpack(holder.textContent);
  const stage = new Stage(scene, fit, options);
  stage.state.path = path;
  const reset = () => {
    stage.player.stop();
    stage.state.letGo();
    stage.state.onChange();
  };
  if (path) stage.player.element.before(html("button", { title: "Back to the exact fit", onclick: reset }, "Reset"));
  holder.replaceWith(stage.element);
  // This is null too where the page around the frame is of another origin.
  if (window.frameElement) blendInto(/** @type {HTMLElement} */ (window.frameElement), stage);
}

/**
 * In a notebook's cell, the frame takes the stage's height and the stage takes the notebook's colours.
 * @type {(frame: HTMLElement, stage: Stage) => void}
 */
function blendInto(frame, stage) {
  const root = document.documentElement;
  const followTheme = () => {
    const [ink, paper] = [getComputedStyle(frame).color, paperUnder(frame)];
    if (!changed(frame, [ink, paper])) return;
    const [red, green, blue] = (ink.match(/[\d.]+/g) ?? []).map(Number);
    const isDark = red + green + blue > 384;
    root.style.colorScheme = isDark ? "dark" : "light";
    root.style.setProperty("--stage-ink", ink);
    root.style.setProperty("--stage-paper", paper ?? (isDark ? "#0e1117" : "#ffffff"));
    stage.probe.reset();
  };
  followTheme();
  // No event tells of a new theme, and JupyterLab hides the page meanwhile, so no transition does either.
  setInterval(followTheme, THEME_CHECK_MS);
  new ResizeObserver(() => {
    const { height } = root.getBoundingClientRect();
    if (height) frame.style.height = `${Math.ceil(height)}px`;
  }).observe(root);
}

/** @type {(element: Element | null) => string | null} */
function paperUnder(element) {
  if (!element) return null;
  const colour = getComputedStyle(element).backgroundColor;
  return colour.startsWith("rgb(") ? colour : paperUnder(element.parentElement);
}
