// How well the metrics agree with people's ratings or votes.

const formatCorrelation = (value) => value.toFixed(2);

function spearmanChart(scale, metrics) {
  const row = (name, { spearman, spearman_ci95, n }) => spearman !== null && { name, mean: spearman, ci95: spearman_ci95, extent: `n = ${formatCount(n)}` };
  const rows = [...metrics.map(({ name }, i) => row(name, scale.metrics[i].figures)), row("one rater", scale.raters)].filter(Boolean);
  return rows.length > 0 && dotChart({ name: scale.name, direction: "higher", format: formatCorrelation }, "agreement", rows);
}

function scatterChart(metric, { name, votes }, { dots, figures }) {
  if (dots.length === 0) return null;
  const bottom = 220;
  const y = scale(dots.map(([, value]) => value), bottom, TOP);
  const x = scale(dots.map(([people]) => people), roomFor(y.ticks) + 6, WIDTH - 20, 5);
  const marks = [
    yAxis(y, x(x.ticks[0]), WIDTH - 20),
    xAxis(x, TOP, bottom),
    dots.map(([people, value]) => svg("circle", { cx: x(people), cy: y(value), r: 3, fill: SERIES[0], "fill-opacity": 0.4 })),
    label(WIDTH / 2, bottom + 32, votes ? "people's mean vote for the first edit" : `people's mean ${shortened(name, 30)}`, { "text-anchor": "middle" }),
  ];
  const spearman = figures.spearman !== null && `Spearman ${formatCorrelation(figures.spearman)}.`;
  return chart(metric, `against ${name}`, bottom + 40, marks, spearman, votes && "The height is the first edit's lead.");
}

function disagreementCards({ cards, values }, shown, { name, votes }, data) {
  const count = (vote) => values.filter((value) => value === vote).length;
  return cards.map((place, side) => {
    const card = cardOf(data.gallery.cards[place], shown, data);
    const said = votes
      ? `People gave this edit ${counted(count(side === 0 ? 1 : -1), "vote")} of ${values.length}.`
      : `People's ${name}: ${values.slice(0, 20).map((value) => Number(value.toPrecision(3))).join(", ")}.`;
    card.firstChild.after(html("p", { class: "people" }, html("b", {}, said)));
    return card;
  });
}

function agreementSection({ agreement, metrics }) {
  if (!agreement) return null;
  const tables = agreement.flatMap(({ tables }) => tables).map(({ title, rows, sides }) => html("details", {}, html("summary", {}, title), table(rows, sides)));
  return section(
    "Agreement with people",
    soft("Spearman's correlation on each scale, with its 95% interval. Chance is 0. One rater is measured against the mean of the others."),
    html("div", { class: "charts" }, agreement.map((one) => spearmanChart(one, metrics))),
    tables,
  );
}

function disagreementSection(data) {
  const { agreement, metrics } = data;
  if (!agreement) return null;
  const choice = (id, list) => html("select", { id, change: update }, list.map(({ name }) => html("option", { value: name }, name)));
  const [metric, rated] = [choice("judged-metric", metrics), choice("judged-scale", agreement)];
  const [charts, cards] = [html("div", { class: "charts" }), html("div", { class: "cards" })];

  function update() {
    const [shown, chosen] = [metric.selectedIndex, agreement[rated.selectedIndex]];
    charts.replaceChildren(...agreement.map((one) => scatterChart(metrics[shown], one, one.metrics[shown])).filter(Boolean));
    cards.replaceChildren(...chosen.metrics[shown].worst.flatMap((worst) => disagreementCards(worst, shown, chosen, data)));
  }

  update();
  return section(
    "Disagreements",
    soft("One metric against people, and the edits on which they differ most."),
    html("div", { class: "controls" }, html("label", {}, "metric", metric), html("label", {}, "scale", rated)),
    charts,
    cards,
  );
}
