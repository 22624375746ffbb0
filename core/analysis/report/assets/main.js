const data = JSON.parse(document.getElementById("data").textContent);
const sections = [agreementSection, disagreementSection, comparisonSection, leaderboardSection, trendSection, tasksSection, distributionsSection, coverageSection, gallerySection, methodSection]
  .map((make) => make(data))
  .filter(Boolean);
const extent = [
  counted(data.pairs, "pair") + (data.editors > 1 ? ` by ${data.editors} editors` : "") + inLastRun(data),
  data.runs.length > 1 && `the last of ${data.runs.length} runs`,
];

document.title = `${data.title} · editgauge`;
document.querySelector("main").append(
  html("h1", {}, data.title),
  soft(extent.filter(Boolean).join(", ")),
  soft(data.left_out.length > 0 && `Left out of the leaderboard and the gallery, as measured differently: ${data.left_out.join(", ")}.`),
  contents(sections),
  html("div", { class: "tiles" }, data.metrics.map((metric) => metricTile(metric, data.pairs))),
  ...sections,
);
