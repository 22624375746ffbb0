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
const directionOf = (metric) => (metric.direction === "none" ? "no direction" : `${metric.direction} is better`);

/** Without its middle, since the names of checkpoints tend to differ at their ends. */
function shortened(text, length) {
  const letters = [...text];
  if (letters.length <= length) return text;
  const half = Math.floor(length / 2);
  return `${letters.slice(0, length - half - 1).join("")}…${letters.slice(-half).join("")}`;
}
