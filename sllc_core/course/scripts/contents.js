// The course's first page: its scenes, and the homework with what is solved.

import { html } from "../../figures/stage/scripts/elements.js";
import { solved } from "./homework.js";
import { button } from "./words.js";

/** @param {import("./course.js").Course} course */
export function contents(course) {
  const { slides, parts, lessons, route, homework, source } = course.outline;
  const done = homework.filter((name) => solved().includes(name));
  /** @type {(title: string, names: string[], all: string[]) => HTMLElement} */
  const section = (title, names, all) => {
    const entries = names.map((name) => {
      const entry = button(slides[name].question, () => course.open(name));
      const [mark, meaning] = route.includes(name) ? ["●", "on the route"] : done.includes(name) ? ["✓", "solved"] : [];
      if (mark) entry.append(html("b", { role: "img", "aria-label": meaning }, `\u00a0${mark}`));
      return html("li", { value: all.indexOf(name) + 1, "data-name": name }, entry);
    });
    return html("section", {}, html("h2", {}, title), html("ol", {}, ...entries));
  };
  const unknown = course.place.lesson?.slice(0, 60);
  return html(
    "div",
    { class: "course-contents" },
    unknown ? html("p", { role: "alert" }, `There is no scene called “${unknown}”. Choose one below.`) : "",
    html(
      "div",
      { class: "course-row" },
      button("Start the 20-minute route ●", () => course.open(route[0], "1"), "course-main"),
      button(`Take all ${lessons.length} scenes`, () => course.open(lessons[0], "")),
    ),
    html(
      "div",
      { class: "course-parts" },
      ...Object.entries(parts).map(([title, names]) => section(title, names, lessons)),
      section(`Homework: ${done.length} of ${homework.length} solved`, homework, homework),
    ),
    html("div", { class: "course-row" }, html("small", {}, source)),
  );
}
