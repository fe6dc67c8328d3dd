// A table whose rows select points, by mouse or keyboard. Every cell is set as text.

class LinkedTable {
  constructor() {
    this.element = create("div", "sllc-table");
    this.element.tabIndex = 0;
    this.rows = [];
  }

  show(item) {
    const content = JSON.stringify(item.table);
    if (content !== this.content) this.build(...item.table);
    this.content = content;
    for (const row of this.rows) row.classList.toggle("selected", page.selected.has(row.dataset.id));
    const first = this.selection !== page.selected && this.element.querySelector(".selected");
    if (first && !this.element.contains(document.activeElement)) this.element.scrollTop = first.offsetTop - 60;
    this.selection = page.selected;
  }

  build(columns, rows, ids) {
    const table = create("table");
    table.createTHead().insertRow().append(...columns.map((name) => create("th", "", name)));
    const body = table.createTBody();
    this.rows = rows.map((cells, index) => {
      const row = body.insertRow();
      row.append(...cells.map((cell) => create("td", "", cell)));
      if (ids[index]) this.link(row, ids[index], index === 0);
      return row;
    });
    this.element.replaceChildren(table);
  }

  // One tab stop for the table; the arrow keys move between its rows.
  link(row, id, isFirst) {
    row.dataset.id = id;
    row.tabIndex = isFirst ? 0 : -1;
    row.onclick = (event) => toggleSelection(id, event.shiftKey);
    row.onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") row.onclick(event);
      else if (event.key === "ArrowDown") row.nextElementSibling?.focus();
      else if (event.key === "ArrowUp") row.previousElementSibling?.focus();
      else return;
      event.preventDefault();
    };
  }

  destroy() {}
}
