// A table. Every cell is set as text.

import { create } from "./elements.js";

export class Table {
  element = Object.assign(create("div", "sllc-table"), { tabIndex: 0 });
  shown = "";

  /** @param {TableItem} item */
  show(item) {
    const wanted = JSON.stringify(item.table);
    if (wanted === this.shown) return;
    this.shown = wanted;
    const [columns, rows] = item.table;
    const table = create("table");
    const [head, body] = [table.createTHead(), table.createTBody()];
    head.insertRow().append(...columns.map((name) => create("th", "", name)));
    for (const cells of rows) body.insertRow().append(...cells.map((cell) => create("td", "", cell)));
    this.element.replaceChildren(table);
  }
}
