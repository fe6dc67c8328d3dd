// The course in the app. The routes answer it, and the visitor's link follows it.

import { Course } from "../../sllc_core/course/scripts/course.js";
import { changed } from "../../sllc_core/figures/stage/scripts/elements.js";
import { release, since } from "./page.js";
import { askFile, PLOTLY } from "./routes.js";

/** @type {Course | undefined} */
let course;
/** @type {Record<string, string>} Whose data it is, unless it is built in. */
let own = {};

/** @type {(place: Place) => boolean} */
const isNews = (place) => changed(host, [JSON.stringify(Object.entries(place).sort())]);

/** @type {CourseHost} */
const host = {
  isLive: true,
  plotly: PLOTLY,
  ask: async (address, asking) =>
    (await askFile(`answer/course/${address}`, { ...asking, query: own }))?.text() ?? null,
  go(place) {
    if (course?.element.isConnected && isNews(place)) release({ place });
  },
};

/** @type {(data: {outline: string, place: Place, heard: number, own: typeof own}, call: Mounting) => void} */
export function mount(data, { parentElement }) {
  course ??= new Course(JSON.parse(data.outline), host);
  const isBack = course.element.parentElement !== parentElement;
  if (isBack) parentElement.append(course.element);
  const hasOtherData = own.data !== data.own.data;
  own = data.own;
  // The hand may have moved on since this run began.
  const place = since(data.heard).place ?? data.place;
  if (isNews(place) || isBack) course.show(place);
  if (hasOtherData || isBack) course.slide?.refresh();
}
