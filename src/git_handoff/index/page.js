// Notes' text reaches the page through textContent alone, so it is never read as markup.
"use strict";

const ROWS_AT_ONCE = 40;
const MOST_BARS = 60;
const DAY = 86400000;
const TYPES = ["handoff", "decision", "dead-end", "thread", "revisit", "fact", "topic", "file"];

const byId = (id) => document.getElementById(id);
const graph = JSON.parse(byId("graph").textContent);
const nodes = new Map(graph.nodes.map((node) => [node.id, { ...node, near: new Set() }]));
for (const { source, target } of graph.edges) {
  nodes.get(source).near.add(nodes.get(target));
  nodes.get(target).near.add(nodes.get(source));
}
for (const node of nodes.values()) {
  node.words = [node.id, node.label, node.branch, node.date, ...(node.tags ?? [])].join(" ").toLowerCase();
  node.day = Date.parse(node.date?.slice(0, 10)) / DAY;
}
const handoffs = [...nodes.values()].filter((node) => node.type === "handoff");
const view = { hidden: new Set(), period: null, focus: null, rows: ROWS_AT_ONCE };
let cards = new Map();
let curves = [];

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = className;
  return element;
}

const isRecord = (node) => node.type !== "handoff" && node.type !== "file";

// The nodes that were asked for, their neighbours, and the handoffs that those stand in.
function wantedNodes() {
  const terms = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (node) => terms.every((term) => node.words.includes(term));
  const asked = view.focus ? [view.focus] : [...nodes.values()].filter(matches);
  const wanted = new Set(asked.flatMap((node) => [node, ...node.near]));
  const ownRecords = asked.filter((node) => node.type === "handoff").flatMap((node) => [...node.near]);
  const bringIn = (records, type) => {
    for (const record of records.filter(isRecord)) {
      for (const node of record.near) if (node.type === type) wanted.add(node);
    }
  };
  bringIn(asked.filter((node) => node.type === "file").flatMap((node) => [...node.near]), "handoff");
  bringIn(ownRecords, "file");
  return wanted;
}

function addCard(column, node) {
  const card = add(column, "button", "", `card ${node.type}${node.closed ? " closed" : ""}`);
  card.style.setProperty("--colour", `var(--${node.type})`);
  card.setAttribute("aria-pressed", node === view.focus);
  const about = isRecord(node) ? [node.type, node.id, node.closed && "closed"] : [node.date, node.branch];
  const caption = [...about, ...(node.tags ?? []).map((tag) => `#${tag}`)].filter(Boolean).join(" \u00b7 ");
  if (caption) add(card, "small", caption);
  add(card, "span", node.label);
  if (node === view.focus && node.type !== "file") add(card, "small", node.path);
  card.onclick = () => {
    // Selecting text to copy it ends in a click too.
    if (getSelection().isCollapsed) change({ focus: node === view.focus ? null : node, period: null });
  };
  card.onmouseenter = card.onfocus = () => light(node);
  card.onmouseleave = card.onblur = () => light(null);
  cards.set(node, card);
}

// Each node gets one card, in the first row that leads to it.
function addRow(handoff, records, wanted) {
  const row = add(byId("rows"), "div", "", "row");
  const files = [handoff, ...records].flatMap((node) => [...(node?.near ?? [])]).filter((node) => node.type === "file");
  for (const members of [[handoff], records, files]) {
    const column = add(row, "div");
    for (const node of members) {
      if (wanted.has(node) && !cards.has(node) && !view.hidden.has(node.type)) addCard(column, node);
    }
  }
  if (!row.querySelector(".card")) row.remove();
}

function drawLinks() {
  const svg = byId("links");
  const origin = svg.getBoundingClientRect();
  const boxes = new Map([...cards].map(([node, card]) => [node, card.getBoundingClientRect()]));
  svg.replaceChildren();
  curves = [];
  for (const { source, target } of graph.edges) {
    const ends = [nodes.get(source), nodes.get(target)];
    if (!ends.every((node) => boxes.has(node))) continue;
    const [from, to] = ends.map((node) => boxes.get(node)).sort((a, b) => a.left - b.left);
    const sameColumn = from.left === to.left;
    const [x1, x2] = [from.right - origin.left, (sameColumn ? to.right : to.left) - origin.left];
    const [y1, y2] = [from, to].map((box) => box.top + box.height / 2 - origin.top);
    const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    path.setAttribute("d", `M${x1} ${y1}C${x1 + 36} ${y1} ${x2 + (sameColumn ? 36 : -36)} ${y2} ${x2} ${y2}`);
    curves.push({ path, ends });
  }
}

function light(node) {
  for (const { path, ends } of curves) path.classList.toggle("lit", ends.includes(node));
}

function drawTimeline(shown) {
  const days = handoffs.map((node) => node.day).filter(Number.isFinite).sort((a, b) => a - b);
  byId("timeline").hidden = !days.length;
  if (!days.length) return;
  const [first, last] = [days[0], days.at(-1)];
  const width = Math.ceil((last - first + 1) / MOST_BARS);
  const counts = Array(Math.floor((last - first) / width) + 1).fill(0);
  for (const node of shown) if (Number.isFinite(node.day)) counts[Math.floor((node.day - first) / width)]++;
  const dateOf = (day) => new Date(day * DAY).toISOString().slice(0, 10);
  byId("bars").replaceChildren();
  counts.forEach((count, place) => {
    const start = first + place * width;
    const chosen = view.period?.[0] === start;
    const bar = add(byId("bars"), "button");
    bar.title = `${dateOf(start)}${width > 1 ? ` to ${dateOf(start + width - 1)}` : ""}: ${count}`;
    bar.disabled = !count;
    bar.style.setProperty("--share", `${count && Math.max(8, (100 * count) / Math.max(...counts))}%`);
    bar.setAttribute("aria-pressed", chosen);
    bar.onclick = () => change({ period: chosen ? null : [start, start + width] });
  });
  byId("span").replaceChildren();
  for (const day of new Set([first, last])) add(byId("span"), "span", dateOf(day));
}

function draw() {
  const wanted = wantedNodes();
  const matching = handoffs.filter((node) => wanted.has(node));
  const inPeriod = (node) => !view.period || (node.day >= view.period[0] && node.day < view.period[1]);
  const shown = matching.filter(inPeriod);
  const narrowed = Boolean(view.focus || view.period || byId("filter").value);
  cards = new Map();
  byId("rows").replaceChildren();
  for (const node of shown.slice(0, view.rows)) addRow(node, [...node.near].filter(isRecord), wanted);
  if (shown.length > view.rows) {
    const more = add(byId("rows"), "button", `Show older (${shown.length - view.rows} more)`);
    more.id = "more";
    more.onclick = () => change({ rows: view.rows + ROWS_AT_ONCE });
  }
  const durable = [...wanted].filter((node) => node.durable && !cards.has(node) && !view.hidden.has(node.type));
  if (durable.length && !view.period) {
    add(byId("rows"), "h2", "Durable memory");
    addRow(null, durable, wanted);
  }
  if (!cards.size) add(byId("rows"), "p", nodes.size ? "Nothing matches." : "No handoffs yet. Start with: handoff write");
  byId("status").textContent = `${shown.length} of ${handoffs.length} handoffs`;
  byId("clear").hidden = !narrowed;
  byId("recurring").hidden = narrowed || !graph.digests.length;
  drawTimeline(matching);
  drawLinks();
}

function change(update) {
  Object.assign(view, { rows: ROWS_AT_ONCE }, update);
  draw();
}

for (const type of TYPES.filter((type) => graph.nodes.some((node) => node.type === type))) {
  const label = add(byId("types"), "label");
  label.style.setProperty("--colour", `var(--${type})`);
  const box = Object.assign(add(label, "input"), { type: "checkbox", checked: true, name: type });
  label.append(` ${type}`);
  box.onchange = () => {
    view.hidden[box.checked ? "delete" : "add"](type);
    draw();
  };
}
for (const digest of graph.digests) {
  const line = add(byId("digests"), "li");
  add(line, "b", `${digest.count} times`);
  add(line, "bdi", digest.text);
}
byId("filter").oninput = () => change({ focus: null });
byId("clear").onclick = () => {
  byId("filter").value = "";
  change({ focus: null, period: null });
};
addEventListener("resize", drawLinks);
draw();
