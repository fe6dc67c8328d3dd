// The course on the static site: its answers are saved files, and its place is in the address.

import { Course } from "../../course/scripts/course.js";
import { load } from "./load.js";

/** @type {(place: Element, given: {outline: Outline, files: Record<string, string>, plotly: string}) => void} */
export function mount(place, { outline, files, plotly }) {
  const course = new Course(outline, {
    isLive: false,
    plotly,
    ask: async (address) => {
      /** @type {SavedSlide} */
      const { places, texts } = await load(files[new URLSearchParams(address.split("?")[1]).get("lesson") ?? ""]);
      const found = places[address];
      return typeof found === "string" ? load(found) : texts[found];
    },
    go: (to, isNewPage) => history[isNewPage ? "pushState" : "replaceState"]({}, "", `?${new URLSearchParams(to)}`),
  });
  const followMode = () => document.body.classList.toggle("presenting", "presenter" in course.element.dataset);
  new MutationObserver(followMode).observe(course.element, { attributeFilter: ["data-presenter"] });
  const followAddress = () => course.show(Object.fromEntries(new URLSearchParams(location.search)));
  place.replaceChildren(course.element);
  addEventListener("popstate", followAddress);
  followAddress();
}
