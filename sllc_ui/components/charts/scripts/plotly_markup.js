// All that the charts assume beyond Plotly's public interface: the class names of three of its elements.

/** The plotting area, and the strips along its axes. */
export const DRAG_HANDLE = ".drag";
export const PLOTTING_AREA = ".nsewdrag";
export const TOOL_BUTTON = ".modebar-btn";
