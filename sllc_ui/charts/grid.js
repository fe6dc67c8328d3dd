// The component: a key, then titled cells. A grid outlives its mount, so a remount costs no redraw.

class Grid {
  constructor() {
    this.element = create("div", "sllc-grid");
    this.legend = this.element.appendChild(create("div", "sllc-key"));
    this.body = this.element.appendChild(create("div", "sllc-cells"));
    this.cells = [];
    const later = () => requestAnimationFrame(() => this.refresh());
    this.resizes = new ResizeObserver(later);
    this.resizes.observe(this.element);
    onThemeChange(this.element, later);
  }

  update(data, report) {
    Object.assign(this, { data, report });
    this.body.style.setProperty("--columns", data.columns);
    this.body.style.setProperty("--height", `${data.height}px`);
    const legend = JSON.stringify(data.legend);
    if (legend !== this.legendShown) this.legend.replaceChildren(...data.legend.map((entry) => this.keyEntry(entry)));
    this.legendShown = legend;
    data.items.forEach((item, index) => {
      const kind = item.table ? LinkedTable : Chart;
      if (!(this.cells[index]?.content instanceof kind)) this.putCell(index, new kind(this, index));
      for (const part of ["title", "caption"]) {
        if (this.cells[index][part].textContent !== item[part]) this.cells[index][part].textContent = item[part];
      }
    });
    for (const cell of this.cells.splice(data.items.length)) this.dropCell(cell);
    this.refresh();
  }

  // Charts in view are drawn at once. The others wait until the user pauses, or scrolls to them.
  refresh(all = false) {
    if (!this.element.isConnected) return;
    const theme = readTheme(this.element);
    const ready = this.cells.map(({ content }) => content instanceof LinkedTable || Boolean(window.Plotly));
    const due = this.cells.map(({ content }) => all || isInView(content.element));
    this.cells.forEach((cell, index) => ready[index] && due[index] && cell.content.show(this.data.items[index], theme));
    clearTimeout(this.timer);
    if (due.includes(false)) this.timer = setTimeout(() => this.refresh(true), 600);
  }

  keyEntry({ glyph, colour, label }) {
    const mark = create("span", "sllc-glyph", glyph);
    if (colour !== this.data.ink) mark.style.color = colour;
    const entry = create("span");
    entry.append(mark, label);
    return entry;
  }

  putCell(index, content) {
    const cell = { element: create("figure", "sllc-cell"), title: create("span", "sllc-title"), content };
    cell.caption = create("figcaption");
    const head = create("div", "sllc-head");
    head.append(cell.title);
    for (const format of content instanceof Chart ? ["svg", "png"] : []) {
      const button = head.appendChild(create("button", "", format.toUpperCase()));
      button.title = `Download this figure as ${format.toUpperCase()}`;
      button.onclick = () => content.download(format);
    }
    cell.element.append(head, content.element, cell.caption);
    this.body.insertBefore(cell.element, this.cells[index]?.element ?? null);
    if (this.cells[index]) this.dropCell(this.cells[index]);
    this.cells[index] = cell;
  }

  dropCell(cell) {
    cell.content.destroy();
    cell.element.remove();
  }

  destroy() {
    this.resizes.disconnect();
    this.cells.forEach((cell) => this.dropCell(cell));
  }
}

function isInView(element) {
  const box = element.getBoundingClientRect();
  return box.top < window.innerHeight && box.bottom > 0;
}

function loadPlotly(path) {
  page.plotly ??= document.head.appendChild(
    Object.assign(create("script"), {
      src: new URL(path, document.baseURI),
      onload: () => page.grids.forEach((grid) => grid.refresh()),
    }),
  );
}

export default function ({ data: bytes, parentElement, setTriggerValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  loadPlotly(data.plotly);
  if (data.scope && data.scope !== page.scope) Object.assign(page, { scope: data.scope, selected: new Set() });
  if (!page.grids.has(data.key)) page.grids.set(data.key, new Grid());
  const grid = page.grids.get(data.key);
  if (grid.element.parentElement !== parentElement) parentElement.appendChild(grid.element);
  // A busy server sees only the last message, so each one repeats the recent clicks.
  grid.update(data, (click) => {
    const now = performance.timeOrigin + performance.now();
    grid.clicks = [...(grid.clicks ?? []).filter(([time]) => now - time < 10000), [now, click]];
    setTriggerValue("clicked", { clicks: grid.clicks });
  });
  return () =>
    setTimeout(() => {
      if (grid.element.isConnected || page.grids.get(data.key) !== grid) return;
      page.grids.delete(data.key);
      grid.destroy();
    }, 2000);
}
