// Mounts the stage on a page with no server, where `standalone.py` has left its parts.

import { Stage, unpack } from "./stage.js";

const holder = document.getElementById("sllc-stage-parts");
if (holder) {
  const [scene, fit, options, path] = unpack(holder.textContent);
  const stage = new Stage(scene, fit, options);
  stage.state.path = path;
  holder.replaceWith(stage.element);
}
