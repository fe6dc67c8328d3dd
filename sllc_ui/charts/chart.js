// One Plotly chart. It redraws only when something it shows has changed.

class Chart {
  constructor(grid, index) {
    this.grid = grid;
    this.index = index;
    this.element = create("div", "sllc-plot");
    this.element.setAttribute("role", "img");
    this.element.addEventListener("click", (event) => this.reportClick(event));
    this.zoom = {};
    this.dragmode = null;
    this.shown = [];
  }

  show(item, theme) {
    const { scope, reportClicks } = this.grid.data;
    const { clientWidth: width, clientHeight: height } = this.element;
    const wanted = [item.figure, scope, page.selected, JSON.stringify(theme), width, height, reportClicks];
    if (!width || wanted.every((part, index) => part === this.shown[index])) return;
    const figure = themedFigure(item.figure, this.grid.data, theme);
    const axes = JSON.stringify([scope, figure.layout.xaxis?.title?.text?.replace(/\(.*/, "")]);
    if (axes !== this.axes) this.zoom = {};
    const isFirst = !this.item;
    Object.assign(this, { item, theme, axes, shown: wanted });
    for (const [name, range] of Object.entries(this.zoom)) {
      figure.layout[name] = { ...figure.layout[name], range: [...range], autorange: false };
    }
    Object.assign(figure.layout, { width, height, dragmode: this.dragmode ?? this.defaultDragmode() });
    if (item.sharesKey) figure.layout.showlegend = false;
    if (!page.selected.size && this.dragmode !== "lasso") askForOneMarker(figure.data);
    markSelection(figure.data);
    this.element.setAttribute("aria-label", `${item.title}. ${item.caption}`);
    const drawn = Plotly.react(this.element, figure.data, figure.layout, (this.config ??= this.makeConfig()));
    drawn.then(() => stampMarkers(this.element));
    if (isFirst) this.listen();
    // These tools need a pointer, so they would only be dead stops for the keyboard.
    for (const tool of this.element.querySelectorAll(".modebar-btn")) tool.tabIndex = -1;
  }

  // On a touch screen a drag must scroll the page, until the user picks a tool.
  defaultDragmode() {
    return matchMedia("(pointer: coarse)").matches ? false : "zoom";
  }

  makeConfig() {
    const reset = { name: "reset", title: "Reset the view", icon: Plotly.Icons.home, click: () => this.reset() };
    return {
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      doubleClick: false,
      modeBarButtons: [["zoom2d", "pan2d", "lasso2d", reset]],
    };
  }

  listen() {
    this.element.on("plotly_relayout", (change) => {
      this.dragmode = change.dragmode ?? this.dragmode;
      stampMarkers(this.element);
      if (change.dragmode) {
        this.shown = []; // the lasso restyles markers one by one
        setTimeout(() => this.grid.refresh());
      }
      for (const key of Object.keys(change)) {
        const name = key.match(/^([xy]axis\d*)\.range/)?.[1];
        if (name) this.zoom[name] = [...this.element.layout[name].range];
      }
    });
    this.element.on("plotly_doubleclick", () => this.grid.data.reportClicks || setTimeout(() => this.reset()));
    this.element.on("plotly_selected", (event) => {
      if (event?.lassoPoints) setTimeout(() => select(pointIds(event.points)));
    });
    this.element.on("plotly_hover", (event) => (this.hovered = pointIds(event.points)[0]));
    this.element.on("plotly_unhover", () => (this.hovered = undefined));
    this.element.on("plotly_click", (event) => {
      const [id] = pointIds(event.points);
      if (id && !this.grid.data.reportClicks) setTimeout(() => toggleSelection(id, event.event.shiftKey));
    });
  }

  reset() {
    this.zoom = {};
    this.shown = [];
    select([]);
    this.grid.refresh();
  }

  reportClick(event) {
    if (!this.grid.data.reportClicks || !event.target.classList.contains("nsewdrag")) return;
    if (!Number.isFinite(event.clientX) || !(event.clientX || event.clientY)) return; // after a tap, it has no place
    if (event.timeStamp - this.clickedAt < 40) return; // Plotly repeats a click that the browser also sends
    this.clickedAt = event.timeStamp;
    const { xaxis, yaxis } = this.element._fullLayout;
    const box = event.target.getBoundingClientRect();
    const value = (axis, pixels) => (axis.type === "category" ? axis.p2c(pixels) : axis.p2d(pixels));
    this.grid.report({
      chart: this.index,
      x: value(xaxis, event.clientX - box.left),
      y: value(yaxis, event.clientY - box.top),
      row: this.hovered ? Number(this.hovered.split(":")[1]) : null,
    });
  }

  // The file is dark on white whatever the theme, and carries its own title and legend.
  download(format) {
    const figure = themedFigure(this.item.figure, this.grid.data, PRINT_THEME);
    const text = create("span", "", this.item.title).innerHTML;
    for (const [name, range] of Object.entries(this.zoom)) figure.layout[name] = { ...figure.layout[name], range };
    Object.assign(figure.layout, { title: { text, y: 0.97 }, paper_bgcolor: "#ffffff", width: 900, height: 640 });
    figure.layout.margin = { ...figure.layout.margin, t: 90 };
    if (this.item.sharesKey) figure.layout.showlegend = true;
    const filename = this.item.title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    Plotly.downloadImage(figure, { format, filename, width: 900, height: 640, scale: format === "png" ? 2 : 1 });
  }

  destroy() {
    if (this.item) Plotly.purge(this.element);
  }
}
