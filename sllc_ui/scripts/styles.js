// Importing this waits for the style sheets of the stage, the charts and the course, which measure themselves.

import { html } from "../../sllc_core/figures/stage/scripts/elements.js";

const STAGE = "../../sllc_core/figures/stage/scripts";

await Promise.all(
  [
    `${STAGE}/stage.css`,
    `${STAGE}/judgement.css`,
    "../../sllc_core/figures/charts/scripts/charts.css",
    "../../sllc_core/course/scripts/course.css",
  ].map(
    (path) =>
      new Promise((onload) =>
        document.head.append(html("link", { rel: "stylesheet", href: new URL(path, import.meta.url), onload })),
      ),
  ),
);
