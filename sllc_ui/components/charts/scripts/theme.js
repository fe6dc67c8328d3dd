// Figures come with placeholder colours for ink and paper. This gives them the page's own.

import { create } from "./elements.js";

export const PRINT_THEME = { ink: "#1f2430", paper: "#ffffff", font: "sans-serif", size: 14 };

/** @type {(element: HTMLElement) => ChartTheme} */
export function readTheme(element) {
  const style = getComputedStyle(element);
  return {
    ink: style.getPropertyValue("--st-text-color").trim() || PRINT_THEME.ink,
    paper: style.getPropertyValue("--st-background-color").trim() || PRINT_THEME.paper,
    font: style.fontFamily,
    size: Math.round(0.78 * parseFloat(getComputedStyle(document.documentElement).fontSize)),
  };
}

/** @type {(json: string, placeholders: GridData, theme: ChartTheme) => PlotlyFigure} */
export function themedFigure(json, placeholders, theme) {
  /** @type {(text: string, name: "ink" | "paper") => string} */
  const swap = (text, name) => text.replaceAll(`"${placeholders[name]}"`, JSON.stringify(theme[name]));
  const figure = JSON.parse(swap(swap(json, "ink"), "paper"));
  const faint = "rgba(128,134,146,0.22)";
  const axis = { gridcolor: faint, linecolor: faint, zerolinecolor: faint, tickcolor: faint };
  figure.layout.template = {
    layout: {
      font: { family: theme.font, size: theme.size, color: theme.ink },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      xaxis: axis,
      yaxis: axis,
      hoverlabel: { bgcolor: theme.paper, font: { color: theme.ink } },
      modebar: { bgcolor: theme.paper, color: "#8a8f99", activecolor: theme.ink },
    },
  };
  const margin = figure.layout.margin ?? {};
  for (const side of "lrtb") if (side in margin) margin[side] *= Math.max(1, theme.size / 13);
  return figure;
}

/**
 * Streamlit announces no change of theme, but a colour that changes with it ends a transition.
 * @type {(element: HTMLElement, callback: () => void) => void}
 */
export function onThemeChange(element, callback) {
  element.appendChild(create("span", "sllc-theme-probe")).addEventListener("transitionend", callback);
}
