// The pairs, as cards that can be sorted and filtered.

const CARDS_AT_A_TIME = 24;

/** Lower is worse. */
const merit = (value, metric) => (metric.direction === "lower" ? -value : value);
const changeOf = (score) => score.value - score.baseline;

/** Each gives a score's place, or NaN to put it last. */
const ORDERS = {
  "worst first": (score, metric) => merit(score.value ?? NaN, metric),
  "best first": (score, metric) => -merit(score.value ?? NaN, metric),
  "largest fall first": (score, metric) => merit(changeOf(score), metric),
  "nulls first": (score) => ({ failed: 0, not_applicable: 1 })[score.kind] ?? NaN,
};

/** What the orders are called for a metric that is better neither way. */
const NEUTRAL_NAMES = { "worst first": "lowest first", "best first": "highest first" };

/** Each label lies inside its box, at the foot, unless an earlier label is in the way. Many of a kind share two. */
function namedBoxes({ size: [width, height], named }, panel) {
  const unit = width / 112;
  const taken = [];
  const draw = ({ box: [x1, y1, x2, y2], label, role }) => {
    const words = [shortened(label, 22), role].filter(Boolean).join(" · ");
    const frame = svg("rect", { x: x1, y: y1, width: x2 - x1, height: y2 - y1, class: role });
    if (taken.filter((other) => other.words === words).length === 2) return [frame];
    const length = [...words].reduce((sum, letter) => sum + (letter > "\u2e80" ? 6 : 3.8), 0) * unit;
    const x = Math.max(unit, Math.min(x1 + unit, width - length));
    let y = Math.max(6 * unit, Math.min(y2, height) - 1.5 * unit);
    while (y > 13 * unit && taken.some((other) => Math.abs(other.y - y) < 6 * unit && x < other.end && other.x < x + length)) y -= 6.5 * unit;
    taken.push({ x, y, end: x + length, words });
    return [frame, svg("text", { x, y, "font-size": 6 * unit, "stroke-width": 1.6 * unit, class: role }, words)];
  };
  const drawn = named.filter((box) => box.panel === panel).map(draw);
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, class: "named" }, drawn.map(([frame]) => frame), drawn.map(([, text]) => text));
}

function panelsOf(card, view, pictures) {
  const first = view.target ? "target" : "reference";
  const changed = swatch("pixels", view.scoped ? "changed in scope" : "changed pixels");
  const legend = view.masks ? [swatch("blue", "lost"), swatch("orange", "gained"), swatch("both", "kept")] : changed;
  return panels(view.panels.map((place) => pictures[place]), [first, "edit", legend], [0, 1].map((panel) => namedBoxes(card, panel)));
}

function boxFact(box) {
  const value = box.value === null ? `skipped: ${box.skipped}` : formatScore(box.value);
  const said = ([name, fact]) => (fact === true ? inWords(name) : `${inWords(name)} ${typeof fact === "number" ? Number(fact.toPrecision(3)) : fact}`);
  const notes = [
    box.other_candidate && "the segmenter chose another candidate in the edit",
    box.cropped && "seen in the dashed crop",
    ...(box.facts ?? []).map(said),
  ].filter(Boolean);
  return html("span", {}, box.label ? `${box.label} (${box.number}) ` : `box ${box.number} `, html("b", {}, value), notes.length > 0 && ` (${notes.join("; ")})`);
}

function cardOf(card, shown, { metrics, gallery }) {
  const score = card.scores[shown];
  const valueOf = ({ value }) => (value === undefined ? "null" : formatScore(value));
  const since = score.baseline !== undefined && `${score.kind ? "" : `${formatChange(changeOf(score))} `}from ${formatScore(score.baseline)}`;
  const others = card.scores.map((other, i) => i !== shown && html("span", {}, `${metrics[i].name} `, html("b", {}, valueOf(other))));
  return html(
    "article",
    { class: "card" },
    html(
      "header",
      {},
      html("div", {}, html("h3", {}, card.key), card.editor && html("b", { class: "editor" }, card.editor), soft([card.task, card.instruction].filter(Boolean).join(" · "))),
      html("div", { class: "score" }, html("div", { class: "figure" }, valueOf(score)), html("div", { class: "soft" }, since)),
    ),
    score.kind && html("p", {}, html("span", { class: score.kind }, `${inWords(score.kind)}: `), score.reason),
    score.view && panelsOf(card, score.view, gallery.pictures),
    score.reasoning && html("p", { class: "reply" }, score.reasoning),
    score.reply && html("details", { open: score.reasoning ? undefined : "" }, html("summary", { class: "soft" }, "The judge's reply"), html("p", { class: "reply" }, score.reply)),
    card.caveat && soft(`Not shown: ${card.caveat}`),
    card.caveat === undefined && soft("Not pictured."),
    card.remarks?.length > 0 && html("p", { class: "soft facts" }, card.remarks.map((remark) => html("span", {}, remark))),
    score.boxes && html("p", { class: "soft facts" }, score.boxes.map(boxFact), score.unlisted > 0 && html("span", {}, `${counted(score.unlisted, "object")} not listed`)),
    html("p", { class: "soft facts" }, others, card.flags.map((flag) => html("span", { class: "flag" }, flag))),
  );
}

function scopeOf({ pairs, pictured, cards }, hasBaseline) {
  if (pictured === pairs) return `All ${counted(pairs, "pair")}. Click a picture to enlarge it.`;
  const listed = cards.length < pairs ? `, and ${formatCount(cards.length - pictured)} more are listed; results.csv has them all` : "";
  const falls = hasBaseline ? "the largest falls, " : "";
  return `${formatCount(pictured)} of ${counted(pairs, "pair")} are pictured${listed}. Chosen first were ${falls}each metric's worst scores, ` +
    "the failures, and the worst of each editor, task and flag, so they are no fair sample.";
}

function gallerySection(data) {
  const { metrics, gallery, comparison } = data;
  const cards = html("div", { class: "cards" });
  const status = html("p", { class: "soft", role: "status" });
  let chosen = [];

  const choice = (id, names) => html("select", { id, change: update }, names.map((name) => html("option", { value: name }, name)));
  const filter = (id, valuesOf) => {
    const values = [...new Set(gallery.cards.flatMap(valuesOf))].filter(Boolean).sort();
    const control = choice(id, ["all", ...values]);
    const accepts = (card) => control.selectedIndex === 0 || valuesOf(card).includes(values[control.selectedIndex - 1]);
    return { control, accepts, isUseful: values.length > 0 };
  };
  const metric = choice("metric", metrics.map(({ name }) => name));
  const order = choice("order", Object.keys(ORDERS).filter((name) => comparison || name !== "largest fall first"));
  const filters = [filter("editor", (card) => [card.editor]), filter("task", (card) => [card.task]), filter("flag", (card) => card.flags)];
  const search = html("input", { id: "search", type: "search", placeholder: "key or instruction", input: update });
  const more = html("button", { click: showMore }, "Show more");

  function showMore() {
    const start = cards.children.length;
    cards.append(...chosen.slice(start, start + CARDS_AT_A_TIME).map((card) => cardOf(card, metric.selectedIndex, data)));
    more.hidden = cards.children.length === chosen.length;
    status.textContent = `Showing ${formatCount(cards.children.length)} of ${counted(chosen.length, "pair")}.`;
  }

  function update() {
    const shown = metric.selectedIndex;
    const names = isNeutral(metrics[shown]) ? NEUTRAL_NAMES : {};
    for (const option of order.options) option.text = names[option.value] ?? option.value;
    const words = search.value.toLowerCase();
    const placeOf = (card) => {
      const place = ORDERS[order.value](card.scores[shown], metrics[shown]);
      return Number.isNaN(place) ? Number.MAX_VALUE : place;
    };
    chosen = gallery.cards
      .filter((card) => filters.every(({ accepts }) => accepts(card)) && `${card.key} ${card.instruction}`.toLowerCase().includes(words))
      .sort((first, second) => placeOf(first) - placeOf(second));
    cards.replaceChildren();
    showMore();
  }

  update();
  const controls = [metric, order, ...filters.filter(({ isUseful }) => isUseful).map(({ control }) => control), search];
  return section(
    "Gallery",
    soft(scopeOf(gallery, comparison)),
    html("div", { class: "controls" }, controls.map((control) => html("label", {}, control.id, control))),
    status,
    cards,
    more,
  );
}
