// Small helpers for the page's elements and text. Users' text only ever becomes a text node or an attribute.

/**
 * Names that begin with "on" are listeners; the others are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Record<string, any>, ...children: (Node | string)[]) => SVGElement} */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/**
 * Setting even the same text makes the browser lay the page out again.
 * @type {(element: Element, text: string) => void}
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const lastSeen = new WeakMap();

/**
 * Whether any of the inputs differs from those of the last call for this owner.
 * @type {(owner: object, inputs: unknown[]) => boolean}
 */
export function changed(owner, inputs) {
  const last = lastSeen.get(owner);
  lastSeen.set(owner, inputs);
  return !last || inputs.some((input, at) => input !== last[at]);
}

/**
 * Show a new value in a box, but not over what someone is typing. Text counts as entered once it is the `defaultValue`.
 * @type {(box: HTMLInputElement, text: string) => void}
 */
export function showIn(box, text) {
  if ((box.value !== box.defaultValue && box.matches(":focus")) || !changed(box, [text])) return;
  box.value = box.defaultValue = text;
  box.setCustomValidity("");
}

/** @type {(element: Element, inputs: unknown[], build: () => (Node | string)[]) => void} */
export function rebuild(element, inputs, build) {
  if (changed(element, inputs)) element.replaceChildren(...build());
}

/**
 * Give a set that always holds those of the elements that are in view.
 * @type {(elements: Element[], onChange: () => void, rootMargin?: string) => Set<Element>}
 */
export function watchInView(elements, onChange, rootMargin = "0px") {
  const inView = new Set();
  const note = (/** @type {IntersectionObserverEntry[]} */ entries) => {
    for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
    onChange();
  };
  const watcher = new IntersectionObserver(note, { rootMargin });
  for (const element of elements) watcher.observe(element);
  return inView;
}

/** @type {(template: string, parts: Record<string, string | number>) => string} */
export const say = (template, parts) => template.replace(/\{(\w+)\}/g, (_, name) => String(parts[name]));

/** @type {(count: number) => string} */
export const whole = new Intl.NumberFormat("en").format;

/**
 * Halves go to the even digit, as in Python, so that the figures equal the command's.
 * @type {(share: number) => string}
 */
export function percent(share) {
  const value = 100 * share;
  const isHalf = Number.isInteger(4 * value) && !Number.isInteger(2 * value);
  return `${(isHalf ? Math.round(5 * value) / 5 : value).toFixed(1)}%`;
}

/** @type {(value: number, digits?: number) => string} */
export function short(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  const isPlain = !rounded || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 10 ** Math.min(Math.max(digits, 5), 6));
  return (isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e")).replace(/^-/, "−");
}

/**
 * Cut a text, or a class's name, to so many letters.
 * @type {(text: string | {cuts: string[]}, longest: number) => string}
 */
export function cut(text, longest) {
  if (typeof text !== "string") return text.cuts[Math.min(Math.max(longest, 1), text.cuts.length - 1)];
  return text.length > longest ? `${text.slice(0, Math.max(longest - 1, 1))}…` : text;
}
