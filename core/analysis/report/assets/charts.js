// Charts as SVG that carries its own title and style, so that one can be saved and put on a slide.

const WIDTH = 380;
const TOP = 34;
const INK = "#1c2028";
const SOFT = "#5b6472";
const GRID = "#e6e9ed";
const SERIES = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const DASHES = ["", "7 3", "2 3", "10 3 2 3", "4 4", "1 5"];

const label = (x, y, text, attributes = {}) => svg("text", { x, y, fill: SOFT, ...attributes }, text);
const rule = (x1, y1, x2, y2, attributes = {}) => svg("line", { x1, y1, x2, y2, stroke: GRID, ...attributes });
const strokeOf = (i) => ({ stroke: SERIES[i % SERIES.length], "stroke-width": 2, "stroke-dasharray": DASHES[(i + Math.floor(i / SERIES.length)) % DASHES.length] });
const tip = (text) => svg("title", {}, text);

/** Maps values onto pixels, with round ticks that enclose them all. */
function scale(values, from, to, steps = 4, least = 0) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (high - low <= 1e-9 * Math.abs(high)) {
    const margin = Math.abs(high) / 20 || 1;
    [low, high] = [low === 0 ? 0 : low - margin, high === 1 ? 1 : high + margin];
  }
  const rough = Math.max((high - low) / steps, least);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough * 0.999);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  const place = (value) => from + ((value / step - first) / (last - first)) * (to - from);
  place.ticks = Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  return place;
}

const xAxis = (x, top, bottom) =>
  x.ticks.map((tick) => [rule(x(tick), top, x(tick), bottom), label(x(tick), bottom + 15, `${tick}`, { "text-anchor": "middle" })]);
const yAxis = (y, left, right) =>
  y.ticks.map((tick) => [rule(left, y(tick), right, y(tick)), label(left - 6, y(tick) + 4, `${tick}`, { "text-anchor": "end" })]);
const roomFor = (texts) => 12 + 7 * Math.max(...texts.map((text) => `${text}`.length));

/** In two columns, from `top` down. */
function legendOf(series, top) {
  return series.map(({ name }, i) => {
    const [column, line] = [(i % 2) * (WIDTH / 2), top + 17 * Math.floor(i / 2)];
    return [rule(column, line - 4, column + 26, line - 4, strokeOf(i)), label(column + 32, line, shortened(name, 21), { fill: INK })];
  });
}

function chart(metric, kind, height, marks, ...captions) {
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "font-size": 12, "font-family": "system-ui, Helvetica, Arial, sans-serif" },
    tip(`${metric.name}: ${kind}`),
    label(0, 16, shortened(metric.name, 28), { fill: INK, "font-size": 14, "font-weight": 650 }),
    label(WIDTH, 16, directionOf(metric), { "text-anchor": "end" }),
    marks,
  );
  const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
  const save = html("a", { class: "save", href, download: `${metric.name} ${kind}.svg` }, "Save as SVG");
  return html("figure", { class: "chart" }, picture, html("figcaption", { class: "soft" }, captions.filter(Boolean).join(" "), " ", save));
}

/** A row for each group: its mean as a dot, on its interval. */
function dotChart(metric, kind, rows, ...captions) {
  const step = 24;
  const names = rows.map((row) => shortened(editorName(row.name), 20));
  const bottom = TOP + step * rows.length;
  const x = scale(rows.flatMap((row) => row.ci95 ?? row.mean), roomFor(names) + 8, WIDTH - 72, 3);
  const marks = rows.map((row, i) => {
    const y = TOP + step * (i + 0.5);
    return svg(
      "g",
      { class: "row" },
      tip(`${editorName(row.name)}: ${row.extent ?? counted(row.pairs, "pair")}${row.ci95 ? `, 95% interval ${formatInterval(row.ci95)}` : ""}`),
      label(0, y + 4, names[i], { fill: INK }),
      rule(x(x.ticks[0]), y, x(x.ticks.at(-1)), y),
      row.ci95 && rule(x(row.ci95[0]), y, x(row.ci95[1]), y, { stroke: SERIES[0], "stroke-width": 2 }),
      svg("circle", { cx: x(row.mean), cy: y, r: 4.5, fill: SERIES[0] }),
      label(WIDTH, y + 4, (metric.format ?? formatScore)(row.mean), { fill: INK, "text-anchor": "end" }),
    );
  });
  return chart(metric, kind, bottom + 22, [xAxis(x, TOP, bottom), marks], ...captions);
}

function histogramChart(metric) {
  const { range, counts, baseline } = metric.histogram;
  const bottom = 160;
  const y = scale([0, ...counts, ...(baseline ?? [])], bottom, TOP, 3, 1);
  const x = scale(range, roomFor(y.ticks) + 6, WIDTH - 20, 5);
  const edge = (bin) => range[0] + ((range[1] - range[0]) * bin) / counts.length;
  const left = (bin) => (counts.length === 1 ? x(range[0]) + 16 * (bin - 0.5) : x(edge(bin)));
  const bars = counts.map((count, bin) =>
    svg(
      "rect",
      { x: left(bin), y: y(count), width: Math.max(left(bin + 1) - left(bin) - 1, 1), height: bottom - y(count), fill: "#6aaed6" },
      tip(`${formatInterval([edge(bin), edge(bin + 1)])}: ${counted(count, "pair")}`),
    ),
  );
  const steps = baseline?.map((count, bin) => `V${y(count)}H${left(bin + 1) - 0.5}`).join("");
  const outline = baseline && svg("path", { d: `M${left(0)},${bottom}${steps}V${bottom}`, fill: "none", stroke: INK });
  const marks = [yAxis(y, x(x.ticks[0]), WIDTH - 20), xAxis(x, bottom - 3, bottom), bars, outline];
  return chart(metric, "distribution", bottom + 22, marks, `Median ${formatScore(metric.median)}.`, baseline && "The outline is the baseline.");
}

/** The line is broken where the way of measuring changed. A hollow dot has fewer pairs than another of its series. */
function trendSeries({ name, points }, index, x, y, breaks, runs) {
  const colour = SERIES[index];
  const most = Math.max(...points.map((point) => point?.pairs ?? 0));
  const path = points.map((point, i) => (point ? `${points[i - 1] && !breaks[i] ? "L" : "M"}${x(i)},${y(point.mean)}` : ""));
  const dots = points.map(
    (point, i) =>
      point &&
      svg(
        "circle",
        { cx: x(i), cy: y(point.mean), r: 3.5, stroke: colour, "stroke-width": 1.5, fill: point.pairs < most ? "#fff" : colour },
        tip(`${runs[i]} ${name}: ${formatScore(point.mean)} on ${counted(point.pairs, "pair")}`),
      ),
  );
  return [svg("path", { d: path.join(""), fill: "none", ...strokeOf(index) }), dots];
}

function trendChart(metric, runs) {
  const { series, breaks } = metric.trend;
  const values = series.flatMap(({ points }) => points.flatMap((point) => point?.mean ?? []));
  if (values.length === 0) return null;
  const bottom = 180;
  const y = scale(values, bottom, TOP);
  const left = roomFor(y.ticks);
  const x = (run) => left + ((run + 0.5) * (WIDTH - left)) / runs.length;
  const every = Math.ceil(runs.length / 3);
  const room = Math.floor(((WIDTH - left) / runs.length) * every / 8.5);
  const names = runs.map((run, i) => {
    if ((runs.length - 1 - i) % every !== 0) return null;
    const text = shortened(run, room);
    return label(Math.min(x(i), WIDTH - 3.6 * text.length), bottom + 17, text, { "text-anchor": "middle" });
  });
  const cuts = breaks.map((fields, i) => fields && rule(x(i - 0.5), TOP, x(i - 0.5), bottom, { stroke: SOFT, "stroke-dasharray": "3 3" }));
  const legend = series.length < 2 ? [] : legendOf(series, bottom + 36);
  const lines = series.map((one, i) => trendSeries(one, i, x, y, breaks, runs));
  const changes = breaks.map((fields, i) => fields && `From ${runs[i]} on, measured differently: ${fields}.`);
  return chart(metric, "trend", bottom + 24 + 17 * Math.ceil(legend.length / 2), [yAxis(y, left, WIDTH), names, cuts, lines, legend], ...changes);
}
