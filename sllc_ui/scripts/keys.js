// The slide show's keys press its buttons, unless a control that needs them has the focus.

/** @type {Record<string, string>} */
const BUTTONS = {
  ArrowRight: "next",
  PageDown: "next",
  ArrowLeft: "previous",
  PageUp: "previous",
  ArrowDown: "reveal",
};
const OWNS_KEYS = 'input:not([type="checkbox"]), [role="slider"], [role="dialog"]';

/** @param {KeyboardEvent} event */
function press(event) {
  const isOwned = event.target instanceof Element && event.target.closest(OWNS_KEYS);
  if (!BUTTONS[event.key] || isOwned || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  /** @type {HTMLElement | null} */ (document.querySelector(`.st-key-${BUTTONS[event.key]} button`))?.click();
}

/** @type {Element | undefined} */
let place;

/** @type {(data: object, call: Mounting) => void} */
export const mount = (_, { parentElement }) => void (place = parentElement);

document.addEventListener("keydown", (event) => place?.isConnected && press(event), true);
