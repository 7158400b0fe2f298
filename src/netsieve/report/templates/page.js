"use strict";
// Users' names reach the page only as text nodes, never as markup.

const GROUPS_AT_FIRST = 15, MORE_GROUPS = 100, NODES_AT_FIRST = 10, MORE_NODES = 200;
const FILTERED_COLUMNS = ["Kind", "Verdict", "Boundary"];
const SIDES = { 1: "first set", 2: "set linked to", 3: "both sets" };

const byId = id => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const moreText = left => `Show more (${left.toLocaleString("en")} left)`;
const folded = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const spelled = text => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
  char => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function offerCharts() {
  for (const figure of document.querySelectorAll("figure")) {
    figure.querySelector(".save-svg").onclick = () => save(`${figure.dataset.name}.svg`,
      "image/svg+xml", new XMLSerializer().serializeToString(figure.querySelector("svg")));
  }
}

function hintAtScrolling() {
  const watcher = new ResizeObserver(changes => changes.forEach(({ target }) =>
    target.parentNode.classList.toggle("overflowing", target.scrollWidth > target.clientWidth + 1)));
  document.querySelectorAll(".listing > .scroll").forEach(box => watcher.observe(box));
}

// A table whose rows are made only as they are asked for. `cellsOf` gives an item's cells.
function growingTable(headers, items, cellsOf, atFirst) {
  const body = element("tbody"), more = element("button");
  const line = (tag, cells) => element("tr", {},
    ...cells.map(cell => element(tag, { className: "words name" }, ...[cell].flat())));
  function grow(count) {
    const next = items.slice(body.rows.length, body.rows.length + count);
    body.append(...next.map(item => line("td", cellsOf(item))));
    more.textContent = moreText(items.length - body.rows.length);
    more.hidden = body.rows.length === items.length;
  }
  more.onclick = () => grow(Math.max(MORE_NODES, body.rows.length));
  grow(atFirst);
  const table = element("table", {}, element("thead", {}, line("th", headers)), body);
  return element("div", {}, element("div", { className: "scroll" }, table), more);
}

// Groups and nodes go by their places in the data. Row i of the table is group i + 1.
class GroupBrowser {
  constructor(data) {
    Object.assign(this, data);
    this.groupsOf = this.labels.map(() => []);
    this.groups.forEach((group, place) =>
      group.members.forEach(node => this.groupsOf[node].push(place)));
    this.table = document.querySelector("#directory table");
    this.rows = this.table ? [...this.table.tBodies[0].rows] : [];
    this.headers = this.table ? [...this.table.tHead.rows[0].cells] : [];
    this.order = [...this.rows.keys()];
    this.details = new Map();
    this.filters = [];
    this.headers.forEach((header, column) => this.equipColumn(header, column));
    this.rows.forEach((row, place) => this.equipRow(row, place));
    this.equipPicture();
    byId("search").oninput = () => this.search();
    byId("more").onclick = () => this.show(this.limit + Math.max(MORE_GROUPS, this.limit));
    byId("save-members").onclick = () => save("members.csv", "text/csv", this.membersCsv());
    this.search();
  }

  equipColumn(header, column) {
    const title = header.textContent;
    header.replaceChildren(element("button", { onclick: () => this.sort(column) }, title));
    if (!FILTERED_COLUMNS.includes(title)) return;
    const values = new Set(this.rows.map(row => row.cells[column].textContent));
    if (values.size < 2) return;
    const choice = element("select", { ariaLabel: title, onchange: () => this.search() },
      new Option(`Any ${title.toLowerCase()}`, ""), ...[...values].map(one => new Option(one)));
    byId("filters").append(choice);
    this.filters.push(row => !choice.value || row.cells[column].textContent === choice.value);
  }

  equipRow(row, place) {
    const first = row.cells[0];
    first.append(element("button", { className: "opener", ariaExpanded: "false" }, first.lastChild));
    row.onclick = () => String(getSelection()) || this.toggle(place);
  }

  equipPicture() {
    for (const mark of document.querySelectorAll("svg [data-group], svg [data-node]")) {
      const { group, node } = mark.dataset;
      if (node && !this.whole) continue;
      const title = document.createElementNS("http://www.w3.org/2000/svg", "title");
      title.textContent = node ? spelled(this.labels[node]) : `Group ${group}`;
      mark.append(title);
      mark.onclick = () => this.visit(node ? `"${this.labels[node]}"` : `group ${group}`);
    }
  }

  visit(query) {
    byId("search").value = query;
    byId("filters").querySelectorAll("select").forEach(choice => choice.value = "");
    this.search();
    byId("find").scrollIntoView();
  }

  groupLinks(places) {
    return places.flatMap((place, i) => [i ? ", " : "",
      element("button", { onclick: () => this.visit(`group ${place + 1}`) }, `${place + 1}`)]);
  }

  // A number, or a text in quotes, must match whole. Nodes whose own name does so come first.
  findNodes(query) {
    const wanted = folded(query.replace(/^"(.*)"$/s, "$1"));
    const whole = /^(-?\d+|".*")$/s.test(query);
    const matches = text => whole ? text === wanted : text.includes(wanted);
    this.texts ??= [this.labels, ...this.attributes.map(one => one.values)]
      .map(texts => texts.map(folded));
    const exact = node => this.texts[0][node] === wanted;
    const nodes = [...this.labels.keys()].filter(node => this.texts.some(all => matches(all[node])));
    return [nodes.sort((one, other) => exact(other) - exact(one)), matches];
  }

  search() {
    const query = byId("search").value.trim(), numbered = /^(?:group\s*|#)(\d+)$/i.exec(query);
    const [nodes, matches] = query ? this.findNodes(query) : [[], () => true];
    const wanted = new Set(nodes.flatMap(node => this.groupsOf[node]));
    const names = this.headers.findIndex(header => header.textContent === "Name");
    if (numbered) wanted.add(numbered[1] - 1);
    this.found = new Set(nodes);
    this.rows.forEach((row, place) => {
      const isNamed = names >= 0 && matches(folded(row.cells[names].textContent));
      row.hidden = !((!query || wanted.has(place) || isNamed) && this.filters.every(is => is(row)));
    });
    const shown = this.shown(), ofNodes = query && !numbered ? `${counted(nodes.length, "node")} and ` : "";
    byId("status").textContent = query || shown.length < this.rows.length
      ? `Found: ${ofNodes}${counted(shown.length, "group")}.` : "";
    byId("nodes").replaceChildren(nodes.length ? this.nodeTable(nodes) : "");
    byId("directory").hidden = !shown.length;
    this.closeDetails();
    this.show(GROUPS_AT_FIRST);
    if (query && shown.length === 1) this.toggle(shown[0]);
  }

  shown() {
    return this.order.filter(place => !this.rows[place].hidden);
  }

  // Rows past the limit are left off the screen, but are printed.
  show(limit) {
    const shown = this.shown();
    this.limit = limit;
    shown.forEach((place, rank) => this.rows[place].classList.toggle("beyond", rank >= limit));
    byId("more").hidden = shown.length <= limit;
    byId("more").textContent = moreText(shown.length - limit);
  }

  sort(column) {
    const header = this.headers[column], cells = this.rows.map(row => row.cells[column]);
    const numeric = cells.some(cell => cell.dataset.order);
    const rising = header.ariaSort ? header.ariaSort === "descending" : !numeric;
    const value = place => Number(cells[place].dataset.order ?? (rising ? 1e308 : -1e308));
    const { compare } = new Intl.Collator("en", { numeric: true });
    this.headers.forEach(one => one.removeAttribute("aria-sort"));
    header.ariaSort = rising ? "ascending" : "descending";
    this.order.sort((one, other) => (rising ? 1 : -1) * (numeric ? value(one) - value(other)
      : compare(cells[one].textContent, cells[other].textContent)) || one - other);
    this.closeDetails();
    this.table.tBodies[0].append(...this.order.map(place => this.rows[place]));
    this.show(this.limit);
  }

  nodeHeaders() {
    return ["Node", "Links", ...this.attributes.map(one => spelled(one.name))];
  }

  nodeCells(node) {
    return [spelled(this.labels[node]), `${this.degrees[node]}`,
      ...this.attributes.map(one => spelled(one.values[node]))];
  }

  nodeTable(nodes) {
    const cells = node => [...this.nodeCells(node),
      this.groupsOf[node].length ? this.groupLinks(this.groupsOf[node]) : this.nowhere];
    return growingTable([...this.nodeHeaders(), "In groups"], nodes, cells, NODES_AT_FIRST);
  }

  closeDetails() {
    [...this.details.keys()].forEach(place => this.toggle(place));
  }

  toggle(place) {
    const row = this.rows[place], open = this.details.get(place);
    row.querySelector(".opener").ariaExpanded = `${!open}`;
    if (open) {
      open.remove();
      this.details.delete(place);
      return;
    }
    const cell = element("td", { colSpan: row.cells.length }, this.detail(place));
    this.details.set(place, element("tr", { className: "detail" }, cell));
    row.after(this.details.get(place));
  }

  detail(place) {
    const group = this.groups[place], { members, sides, firmness } = group;
    const children = [...this.groups.keys()].filter(one => this.groups[one].parent === place + 1);
    const kept = this.kept.map(one => `${one.seen[place]} of ${one.samples} by ${one.sampler}`
      + (one.returned && one.seen[place] ? ` (found in ${one.returned[place]})` : ""));
    const paragraphs = [
      group.parent && ["It lies inside group ", ...this.groupLinks([group.parent - 1]), "."],
      children.length && ["Groups inside it: ", ...this.groupLinks(children), "."],
      kept.length && [`Samples of ${this.kept[0].size} that hold enough of it: ${kept.join(", ")}.`],
      members.length < group.size && [`Only ${members.length} of its members are on this page.`],
      firmness && ["Firmness is the probability that a member belongs, given its links."],
    ];
    const headers = [...this.nodeHeaders(), sides && "Side", firmness && "Firmness", "Also in"];
    const cells = i => [
      ...this.nodeCells(members[i]),
      ...sides ? [SIDES[sides[i]]] : [],
      ...firmness ? [`${firmness[i]}%`] : [],
      this.groupLinks(this.groupsOf[members[i]].filter(other => other !== place)),
    ];
    const sought = i => this.found.has(members[i]);
    const order = [...members.keys()].sort((one, other) => sought(other) - sought(one));
    return element("div", {}, ...paragraphs.filter(Boolean).map(parts => element("p", {}, ...parts)),
      growingTable(headers.filter(header => header !== undefined), order, cells, MORE_NODES));
  }

  // Text that a spreadsheet would run gets an apostrophe in front, as in every CSV of netsieve.
  membersCsv() {
    const isFormula = new RegExp(`^${this.formula}`), isNumber = /^-\d+(\.\d+)?$/;
    const guard = value => isFormula.test(value) && !isNumber.test(value) ? "'" : "";
    const text = value => `"${guard(value)}${value.replaceAll('"', '""')}"`;
    const line = (node, ...first) => [text(this.labels[node]), ...first, this.degrees[node],
      ...this.attributes.map(one => text(one.values[node]))].join();
    const names = this.attributes.map(one => text(one.name));
    return [
      ["node", "group", "side", "firmness", "degree", ...names].join(),
      ...this.groups.flatMap(({ members, sides, firmness }, place) => members.map((node, i) =>
        line(node, place + 1, SIDES[sides?.[i] ?? 3], firmness ? firmness[i] / 100 : ""))),
      ...[...this.labels.keys()].filter(node => !this.groupsOf[node].length)
        .map(node => line(node, "", "", "")),
      "",
    ].join("\n");
  }
}

document.documentElement.classList.add("live");
offerCharts();
hintAtScrolling();
if (byId("data")) new GroupBrowser(JSON.parse(byId("data").textContent));
