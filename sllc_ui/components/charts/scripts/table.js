// A table. Every cell is set as text.

import { create } from "./elements.js";

export class Table {
  element = Object.assign(create("div", "sllc-table"), { tabIndex: 0 });
  shown = "";

  /**
   * @param {import("./grid.js").Grid} grid
   * @param {number} index
   */
  constructor(grid, index) {
    this.element.onclick = ({ target }) => {
      const row = /** @type {HTMLTableRowElement | null} */ (/** @type {Element} */ (target).closest("tbody tr"));
      if (row && grid.data.reportClicks) grid.report({ chart: index, x: 0, y: row.sectionRowIndex });
    };
  }

  /** @param {TableItem} item */
  show({ table, marked }) {
    const wanted = JSON.stringify(table);
    if (wanted !== this.shown) this.fill(...table);
    this.shown = wanted;
    this.element.classList.toggle("sllc-choosable", marked !== null);
    this.element.querySelectorAll("tbody tr").forEach((row, at) => row.classList.toggle("sllc-marked", at === marked));
  }

  /** @type {(columns: string[], rows: string[][]) => void} */
  fill(columns, rows) {
    const table = create("table");
    const [head, body] = [table.createTHead(), table.createTBody()];
    head.insertRow().append(...columns.map((name) => create("th", "", name)));
    for (const cells of rows) body.insertRow().append(...cells.map((cell) => create("td", "", cell)));
    this.element.replaceChildren(table);
  }
}
