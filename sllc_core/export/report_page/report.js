// Draws each figure in the page's own ink and paper, and again when they change.

function drawFigures() {
  const page = getComputedStyle(document.body);
  const rule = page.getPropertyValue("--rule");
  const colours = { [document.body.dataset.ink]: page.color, [document.body.dataset.paper]: page.backgroundColor };
  const axis = { gridcolor: rule, linecolor: rule, tickcolor: rule };
  for (const plot of document.querySelectorAll(".plot")) {
    const { data, layout } = JSON.parse(plot.dataset.figure, (key, value) =>
      /color$/.test(key) && typeof value === "string" ? (colours[value] ?? value) : value,
    );
    layout.template = {
      layout: {
        font: { family: page.fontFamily, color: page.color },
        paper_bgcolor: page.backgroundColor,
        plot_bgcolor: page.backgroundColor,
        hoverlabel: { bgcolor: page.backgroundColor, font: { color: page.color } },
        xaxis: axis,
        yaxis: axis,
      },
    };
    if ("keyed" in plot.dataset) layout.showlegend = false;
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a drag must scroll the page
    Plotly.react(plot, data, layout, {
      responsive: true,
      displaylogo: false,
      showSendToCloud: false,
      modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
    });
  }
}

drawFigures();
matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", drawFigures);
