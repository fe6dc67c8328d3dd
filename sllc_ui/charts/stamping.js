// Plotly makes an element of every marker, and the browser lays them all out again for each frame. So for a
// trace of many like markers Plotly draws just one, and a single path stamps it at every point. Hover and
// clicks are unaffected, since Plotly finds points in its data.

function askForOneMarker(traces) {
  for (const trace of traces.filter(isLinked)) {
    const isUniform = ["size", "color", "symbol"].every((name) => typeof trace.marker[name] !== "object");
    if (isUniform && trace.customdata.length > 60) trace.marker.maxdisplayed = 1;
  }
}

function stampMarkers(plot) {
  for (const old of plot.querySelectorAll(".sllc-stamp")) old.remove();
  for (const group of plot.querySelectorAll(".scatterlayer .trace")) {
    const points = group.__data__;
    const { trace } = points[0];
    const model = group.querySelector(".point");
    if (trace.marker?.maxdisplayed !== 1 || !model) continue;
    const [xaxis, yaxis] = [trace.xaxis, trace.yaxis].map((id) => plot._fullLayout[`${id[0]}axis${id.slice(1)}`]);
    // Markers within a pixel of each other look like one, and on a map that is a line most are.
    const places = new Map();
    for (const point of points) {
      const [x, y] = [xaxis.c2p(point.x), yaxis.c2p(point.y)];
      if (Math.abs(x) < 1e4 && Math.abs(y) < 1e4) places.set(`${Math.round(x)},${Math.round(y)}`, `${x},${y}`);
    }
    group.append(stamp(model, [...places.values()]));
  }
}

function stamp(model, places) {
  const id = `sllc-marker-${(page.markerCount = (page.markerCount ?? 0) + 1)}`;
  const marker = svg("marker", { id, markerUnits: "userSpaceOnUse", overflow: "visible" });
  marker.append(svg("path", { d: model.getAttribute("d"), style: model.getAttribute("style") }));
  const line = svg("polyline", { points: places.join(" "), style: `fill: none; marker: url(#${id})` });
  const group = svg("g", { class: "sllc-stamp" });
  group.append(marker, line);
  return group;
}

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
