// The page of `editgauge segmenter-eval`.

const { summary, tables, worst } = JSON.parse(document.getElementById("data").textContent);
const entries = Object.entries(summary.entries).filter(([, entry]) => !entry.same_model_as);

/** Each series has a name and a list of [x, y]. */
function lineChart(name, across, range, series) {
  const drawn = series.filter(({ points }) => points?.length > 0 && points.flat().every((value) => value !== null));
  if (drawn.length === 0) return null;
  const bottom = 200;
  const y = scale([0, 1], bottom, TOP, 5);
  const x = scale(range, roomFor(y.ticks), WIDTH - 12, 5);
  const lines = drawn.map(({ name: whose, points }, i) =>
    svg("polyline", { points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" "), fill: "none", ...strokeOf(i) }, tip(whose)),
  );
  const axes = [yAxis(y, roomFor(y.ticks), WIDTH - 12), xAxis(x, TOP, bottom), label(WIDTH - 12, bottom + 31, across, { "text-anchor": "end" })];
  const height = bottom + 38 + 17 * Math.ceil(drawn.length / 2);
  return chart({ name, direction: "higher" }, `by ${across}`, height, [axes, lines, legendOf(drawn, bottom + 50)]);
}

const forEachEntry = (pointsOf) => entries.map(([name, { curves }]) => ({ name, points: pointsOf(curves ?? {}) }));

function clicksSection() {
  const charts = ["with_logits", "without_logits"].map((kind) =>
    lineChart(`IoU, ${inWords(kind)}`, "clicks", [1, 9], forEachEntry(({ clicks }) => clicks?.[kind]?.map((iou, i) => [i + 1, iou]))),
  );
  return chartSection("Clicks", "Mean IoU as each further click corrects the largest error, with and without the last mask's logits as a prompt.", charts);
}

function recallSection() {
  const charts = ["point", "point_oracle", "box", "box_refined", "proposals"].map((kind) =>
    lineChart(`recall, ${inWords(kind)}`, "IoU", [0.5, 1], forEachEntry(({ recall }) => recall?.[kind]?.map((share, i) => [0.5 + i / 20, share]))),
  );
  return chartSection("Recall", "The share of the objects whose mask reaches each IoU.", charts);
}

function edgesSection() {
  // A threshold at which nothing is marked has no precision.
  const pointsOf = (curve) => curve?.recall.map((recall, i) => [recall, curve.precision[i]]).filter(([recall]) => recall > 0);
  const baseline = { name: "plain Sobel", points: pointsOf(entries.find(([, entry]) => entry.sobel)?.[1].curves.sobel) };
  const charts = [lineChart("precision", "recall", [0, 1], [...forEachEntry(({ edges }) => pointsOf(edges)), baseline])];
  return chartSection("Edges", "Precision and recall of the marked pixels, as the threshold falls.", charts);
}

function objectCard({ image, id, category, area, iou, failure, pictures, caveat }) {
  const legend = [swatch("blue", "missed"), swatch("orange", "wrongly taken"), swatch("both", "found")];
  return html(
    "article",
    { class: "card" },
    html(
      "header",
      {},
      html("div", {}, html("h3", {}, category || "object"), soft(`${image} · annotation ${id} · ${counted(area, "pixel")}`)),
      html("div", { class: "score" }, html("div", { class: "figure" }, iou.toFixed(3)), html("div", { class: "soft" }, "IoU")),
    ),
    failure && html("p", {}, html("span", { class: "failed" }, "no mask: "), failure),
    pictures ? panels(pictures, ["truth", "segmenter", legend]) : soft(`Not shown: ${caveat}`),
  );
}

function worstSection() {
  const groups = worst.map(({ entry, prompt, cards }, i) =>
    html("details", { open: i === 0 ? "" : undefined }, html("summary", {}, `${entry}, by ${prompt}`), html("div", { class: "cards" }, cards.map(objectCard))),
  );
  const explanation = "The lowest IoUs. Look before you blame the segmenter: the truth may be wrong, or the prompt ambiguous.";
  return groups.length > 0 && section("Worst objects", soft(explanation), groups);
}

function figuresSection() {
  const remarks = [
    ...Object.entries(summary.entries).flatMap(([name, entry]) =>
      entry.same_model_as
        ? `${name} has the same model as ${entry.same_model_as}.`
        : Object.entries(entry.not_applicable).map(([protocol, reason]) => `${name} has no ${protocol}, as ${reason}.`),
    ),
    ...Object.values(summary.data_sets).flatMap(({ left_out }) => left_out.slice(0, 5).map(({ reason }) => `Left out: ${reason}.`)),
  ];
  return section(
    "Figures",
    soft("Intervals treat the images as the sample. A difference from the first entry is paired, so it can be clear where two intervals overlap."),
    tables.map(({ title, rows, sides }) => [html("h3", {}, title), table(rows, sides)]),
    remarks.map((remark) => soft(remark)),
    soft(`Made by editgauge ${summary.editgauge_version}.`),
  );
}

function tiles() {
  const headlines = { "miou.point": "IoU from a click", "miou.box": "IoU from a box", "instances.ap": "mask AP", "proposals.ar1000": "AR@1000", "edges.ods": "edges, ODS" };
  const [first, results] = entries[0];
  return Object.entries(headlines).map(([path, name]) => {
    const figure = path.split(".").reduce((group, step) => group?.[step], results);
    return figure && tile({ name, ...figure }, "image", first);
  });
}

const sections = [clicksSection(), recallSection(), edgesSection(), figuresSection(), worstSection()].filter(Boolean);
const extents = Object.entries(summary.data_sets).map(([name, set]) => `${name}: ${counted(set.objects, "object")} in ${counted(set.images, "image")}`);

document.title = "Segmenters against the truth · editgauge";
document.querySelector("main").append(
  html("h1", {}, "Segmenters against the truth"),
  soft(extents.join("; ")),
  contents(sections),
  html("div", { class: "tiles" }, tiles()),
  ...sections,
);
