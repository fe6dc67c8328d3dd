// A picture that `pictures.py` has worked out, in a panel of its own: rows on a map or a plane, or a matrix.

import { scaled, upTo } from "./arithmetic.js";
import { MUTED, pixel } from "./colours.js";
import { changed, html } from "./elements.js";
import { classEntries, namedEntries } from "./key.js";
import { drawPlaces } from "./map.js";
import { drawRows } from "./marks.js";
import { drawEntries } from "./matrix.js";
import { Panel } from "./panel.js";
import { contour, shade } from "./plane.js";
import { glyph, rowLabel } from "./row.js";
import { save } from "./save.js";
import { unpack } from "./unpack.js";

/** @typedef {import("./plot.js").Plot} Plot */

const FIELD_LEVELS = upTo(15).map((at) => (at + 1) / 16);

export class Picture {
  /** @type {PictureSpec} */
  spec = { kind: "message", text: "" };
  title = "";

  /**
   * Pictures with one `selection` mark the same rows.
   * @param {import("./selection.js").RowSelection} selection
   * @param {string} name
   */
  constructor(selection, name) {
    this.selection = selection;
    this.name = name;
    this.panel = new Panel(selection, (id) => {
      const { spec } = this;
      return "scene" in spec ? rowLabel(spec.scene, spec.ids.indexOf(id)) : "";
    });
    this.panel.listen();
    this.element = html("div", { class: "sllc-plot" }, this.panel.element);
  }

  /** @type {(item: {title: string, caption: string, picture: string}, theme: Theme) => void} */
  show({ title, caption, picture }, theme) {
    if (changed(this, [picture])) this.spec = unpack(picture);
    this.title = title;
    this.panel.element.ariaLabel = `${title}. ${caption}`;
    this.panel.paint([picture], this.name, theme, (plot) => this.draw(plot));
  }

  /** @param {Plot} plot */
  draw(plot) {
    const { spec } = this;
    if (spec.kind === "message") return drawMessage(plot, spec.text);
    if (spec.kind === "matrix") return drawEntries(plot, spec.axes, spec.entries);
    // The selection holds ids, since pictures of the same data may hold different rows.
    const rows = new Map(spec.ids.map((id, row) => [id, row]));
    const { choices } = this.selection;
    const selected = choices.selected.flatMap((id) => rows.get(id) ?? []);
    const current = rows.get(choices.current ?? -1) ?? null;
    const look = { ...choices, scene: spec.scene, selected, current, single: null, anchors: null };
    const marks = { ...spec.marks, isHollow: (/** @type {number} */ row) => Boolean(spec.hollow[row]) };
    if (spec.kind === "map") drawPlaces(plot, look, marks, spec.map, spec.scores, 0);
    else drawPlane(plot, look, marks, spec);
    for (const target of plot.targets) target.row = spec.ids[target.row];
  }

  /** @type {(ink: string) => KeyEntry[]} */
  keyEntries(ink) {
    const { spec } = this;
    return "scene" in spec ? [...classEntries(spec.scene), ...namedEntries(spec.scene, spec.key ?? [], ink)] : [];
  }

  /** The key, if the picture has more than its classes to explain. */
  keyElements() {
    const entries = "key" in this.spec ? this.keyEntries("currentColor") : [];
    return entries.map(({ mark, text }) => html("span", {}, glyph(mark), text));
  }

  /** @type {(format: string, filename: string) => void} */
  download(format, filename) {
    const zoom = this.selection.choices.zooms[this.name];
    save(filename, format, [{ title: this.title, zoom, draw: (plot) => this.draw(plot) }], (ink) =>
      this.keyEntries(ink),
    );
  }
}

/** @type {(plot: Plot, text: string) => void} */
function drawMessage(plot, text) {
  plot.frame([0, 1], [0, 1]);
  plot.inside(() => plot.pen.text(text, plot.x(0.5), plot.y(0.5)));
}

/** @type {(plot: Plot, look: RowsLook, marks: Marks, spec: PlanePicture) => void} */
function drawPlane(plot, look, marks, { plane, sides, field, boundaries = [] }) {
  const { pen, theme } = plot;
  const named = boundaries.filter(({ name }) => name);
  /** @type {(line: Paint) => Paint} */
  const inked = (line) => ({ stroke: theme.ink, ...line });
  plot.frame(...plane.range, named.length ? [3.1, 1.6, 2.3] : undefined);
  plot.inside(() => {
    const tints = look.scene.classes.map(({ colour }) => pixel(colour, 0.16));
    if (sides) shade(plot, plane, [sides], ([values], at) => tints[Number(values[at] > 0)]);
    if (field) {
      const grey = pixel(MUTED, 0);
      shade(plot, plane, [scaled(field.heights, 120)], ([values], at) => grey | (values[at] << 24));
      const levels = FIELD_LEVELS.map((level) => contour(plot, plane, field.heights, level));
      pen.path(levels.join(""), { stroke: field.colour, opacity: 0.8 });
    }
    for (const { scores, line } of boundaries) pen.path(contour(plot, plane, scores), inked(line));
    const rows = upTo(plane.places[0].length);
    drawRows(plot, look, marks, (row) => plane.places.map((axis) => axis[row]), rows);
  });
  plot.axes(plane.names[0], plane.names[1]);
  named.forEach(({ name, line }, at) => {
    const [x, y] = [plot.box.x + 7 * at * theme.em, 0.7 * theme.em];
    pen.path(`M${x},${y}h${2 * theme.em}`, inked(line));
    pen.text(name, x + 2.5 * theme.em, y, { anchor: "start" });
  });
}
