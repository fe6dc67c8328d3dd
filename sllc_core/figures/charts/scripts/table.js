// A table. Every cell is set as text.

import { html, rebuild } from "../../stage/scripts/elements.js";

export class Table {
  element = Object.assign(html("div", { class: "sllc-table" }), { tabIndex: 0 });

  /**
   * @param {import("./grid.js").Grid} grid
   * @param {number} index
   */
  constructor(grid, index) {
    this.element.onclick = ({ target }) => {
      const row = /** @type {HTMLTableRowElement | null} */ (/** @type {Element} */ (target).closest("tbody tr"));
      if (row) grid.report({ chart: index, x: 0, y: row.sectionRowIndex });
    };
  }

  /** @param {TableItem} item */
  show({ table, marked }) {
    rebuild(this.element, [JSON.stringify(table)], () => [tableOf(...table)]);
    this.element.classList.toggle("sllc-choosable", marked !== null);
    this.element.querySelectorAll("tbody tr").forEach((row, at) => row.classList.toggle("sllc-marked", at === marked));
  }
}

/** @type {(columns: string[], rows: string[][]) => HTMLElement} */
function tableOf(columns, rows) {
  const head = html("tr", {}, ...columns.map((name) => html("th", {}, name)));
  const lines = rows.map((cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell))));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...lines));
}
