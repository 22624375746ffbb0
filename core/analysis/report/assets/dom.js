// Elements and number formats. A string only ever becomes a text node or an attribute's value, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const soft = (...children) => html("p", { class: "soft" }, children);

/** The first row is the header. `sides` has an "l" or an "r" for each column. */
function table(rows, sides, classOf = () => "") {
  const line = (row, tag) =>
    html("tr", {}, row.map((cell, i) => html(tag, { class: `${sides[i]} ${tag === "td" ? classOf(cell, i) : ""}` }, cell)));
  return html("div", { class: "scroll" }, html("table", {}, line(rows[0], "th"), rows.slice(1).map((row) => line(row, "td"))));
}

const formatScore = (value) => value.toPrecision(4);
const formatChange = (value) => (value === 0 ? "0" : (value > 0 ? "+" : "−") + Math.abs(value).toPrecision(3));
const formatCount = (count) => count.toLocaleString("en");
const formatInterval = ([low, high]) => `${formatScore(low)} to ${formatScore(high)}`;
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const inWords = (name) => name.replaceAll("_", " ");
const editorName = (name) => name || "(unnamed)";
const isNeutral = (metric) => metric.direction === "none";
const directionOf = (metric) => (isNeutral(metric) ? "no direction" : `${metric.direction} is better`);

/** Without its middle, since the names of checkpoints tend to differ at their ends. */
function shortened(text, length) {
  const letters = [...text];
  if (letters.length <= length) return text;
  const half = Math.floor(length / 2);
  return `${letters.slice(0, length - half - 1).join("")}…${letters.slice(-half).join("")}`;
}

function section(title, ...children) {
  return html("section", { id: title.toLowerCase().replaceAll(" ", "-") }, html("h2", {}, title), children);
}

function chartSection(title, explanation, charts) {
  return charts.some(Boolean) && section(title, soft(explanation), html("div", { class: "charts" }, charts));
}

const contents = (sections) => html("nav", {}, sections.map(({ id, firstChild }) => html("a", { href: `#${id}` }, firstChild.textContent)));

/** `cluster` names what an interval needs two of. */
function tile({ name, mean, ci95 }, cluster, remark) {
  const interval = ci95 ? `95% interval ${formatInterval(ci95)}` : `no interval from one ${cluster}`;
  return html(
    "div",
    { class: "tile" },
    html("h3", {}, name),
    html("div", { class: "figure" }, mean === null ? "no score" : formatScore(mean)),
    soft(mean !== null && [interval, html("br")], remark),
  );
}

const swatch = (colour, text) => html("span", { class: "key", style: `--colour: var(--${colour})` }, text);

/** Two pictures, and a third of where they differ. A click enlarges their card. */
function panels(sources, captions, overlays = []) {
  const alternatives = [captions[0], captions[1], "where they differ"];
  const figures = captions.map((caption, i) =>
    html("figure", {}, html("div", { class: "picture" }, html("img", { src: sources[i], alt: alternatives[i] }), overlays[i]), html("figcaption", { class: "soft facts" }, caption)),
  );
  return html("div", { class: "panels", click: (event) => event.currentTarget.closest(".card").classList.toggle("large") }, figures);
}
