// Each of these gives a section of the page, or nothing if the runs have no data for it.

/** Which run a section is about, where that could be in doubt. */
const inLastRun = ({ runs }) => (runs.length > 1 ? ` in ${runs.at(-1)}` : "");

const metricTile = (metric, pairs) =>
  tile(metric, "reference", `${formatCount(metric.scored)} of ${formatCount(pairs)} scored · ${directionOf(metric)}`);

function comparisonSection({ comparison }) {
  if (!comparison) return null;
  const list = (items, style) => items.length > 0 && html("ul", { class: style }, items.map((item) => html("li", {}, item)));
  const [metrics, ...details] = comparison.tables.map(({ rows, sides }) =>
    table(rows, sides, (cell, column) => (rows[0][column] === "verdict" && ["better", "worse"].includes(cell) ? cell : "")),
  );
  return section(
    "Comparison",
    html(
      "div",
      { class: comparison.passed ? "verdict" : "verdict no" },
      comparison.stale && html("p", {}, comparison.stale),
      html("h3", {}, comparison.headline),
      list(comparison.failures),
    ),
    metrics,
    list(comparison.notes, "soft"),
    details.map((detail, i) => html("details", {}, html("summary", {}, comparison.tables[i + 1].title), detail)),
  );
}

function leaderboardChart(metric) {
  const { rows, of, shared, keys, unscored } = metric.leaderboard;
  if (rows.length === 0) return null;
  const basis = `On the ${counted(shared, "pair")} that every editor has${shared < keys ? `, of ${formatCount(keys)}` : ""}.`;
  return dotChart(
    metric,
    "leaderboard",
    rows,
    shared > 0 ? basis : "No key is shared by all, so each editor has other pairs and the order means little.",
    rows.length < of && `The best ${rows.length} are shown.`,
    rows.some((row) => !row.ci95) && "An interval needs two references.",
    unscored.length > 0 && `No score: ${unscored.map(editorName).join(", ")}.`,
  );
}

const orderOf = (metrics, end, neutralEnd) => `${end} first${metrics.some(isNeutral) ? ` (${neutralEnd}, if neither way is better)` : ""}`;

function leaderboardSection({ metrics }) {
  const explanation = `Each editor's mean and its 95% interval, ${orderOf(metrics, "best", "highest")}.`;
  return chartSection("Leaderboard", explanation, metrics.map((metric) => metric.leaderboard && leaderboardChart(metric)));
}

function trendSection({ metrics, runs }) {
  const explanation = "Each run's mean. A hollow dot rests on fewer pairs than other runs have. Whether a step is more than noise takes a comparison pair by pair.";
  return chartSection("Trend", explanation, metrics.map((metric) => metric.trend && trendChart(metric, runs)));
}

function tasksSection(data) {
  const chartOf = ({ rows, of }, metric) =>
    dotChart(metric, "by task", rows, rows.length < of && `The ${isNeutral(metric) ? "lowest" : "worst"} ${rows.length} of ${formatCount(of)}.`);
  const order = orderOf(data.metrics, "worst", "lowest");
  const charts = data.metrics.map((metric) => metric.tasks && chartOf(metric.tasks, metric));
  return chartSection("Tasks", `Each task's mean${inLastRun(data)}, ${order}, with a 95% interval if it has two references.`, charts);
}

function distributionsSection(data) {
  const charts = data.metrics.map((metric) => metric.histogram && histogramChart(metric));
  return chartSection("Distributions", `How many pairs have each score${inLastRun(data)}.`, charts);
}

function coverageSection(data) {
  // Rounded down, so that 100% means every pair.
  const percent = (share) => `${Math.floor(1000 * share + 1e-9) / 10}%`;
  const rowOf = (name, part) => [name, percent(part.coverage), ...[part.scored, part.not_applicable, part.failed].map(formatCount)];
  const counts = data.metrics.flatMap((metric) => [
    rowOf(metric.name + inLastRun(data), metric),
    ...metric.editors_with_nulls.map((part) => rowOf(`${metric.name}, by ${editorName(part.name)}`, part)),
  ]);
  const reasons = data.metrics.flatMap(({ name, nulls }) => [
    ...nulls.rows.map((row) => [name, formatCount(row.count), inWords(row.kind), row.reason, row.example]),
    ...(nulls.others > 0 ? [[name, formatCount(nulls.others), "", "other reasons", ""]] : []),
  ]);
  const flags = Object.entries(data.flags).map(([flag, count]) => `${formatCount(count)} ${flag}`);
  return section(
    "Coverage",
    soft("A pair without a score is left out of the mean, and counted here."),
    table([["metric", "coverage", "scored", "not applicable", "failed"], ...counts], "lrrrr"),
    reasons.length > 0 && table([["metric", "nulls", "kind", "reason", "first pair"], ...reasons], "lrlll"),
    flags.length > 0 && soft(`Flags: ${flags.join(", ")}.`),
  );
}

function methodSection({ metrics, version }) {
  const rows = metrics.map(({ name, fingerprint: entry }) => [
    name,
    entry.formula ?? `${entry.pipe_name} ${entry.metric}, version ${entry.metric_version}`,
    [
      entry.scope !== "all" && `scope ${entry.scope}`,
      entry.role && `role ${entry.role}`,
      entry.against !== "ref" && `against ${entry.against}`,
      entry.decoding && entry.decoding !== "displayed" && `decoding ${entry.decoding}`,
      entry.prepare && `after ${Object.keys(entry.prepare).join(" and ")}`,
      ...Object.entries(entry.options).map(([option, value]) => `${option} ${shortened(JSON.stringify(value), 60)}`),
    ].filter(Boolean).join(", "),
    entry.models.map((model) => [model.architecture, model.precision, model.device, model.weights_sha256?.slice(0, 12)].filter(Boolean).join(", ")).concat(entry.served_model ?? []).join("; "),
  ]);
  return section(
    "Method",
    table([["metric", "measured by", "options", "model and weights"], ...rows], "llll"),
    soft(`Intervals count the edits of one reference as one cluster. Made by editgauge ${version}.`),
  );
}
