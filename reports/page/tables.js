// A figure with no chart: a table that any heading sorts.

const SHORT_TABLE = 25;
const FIRST_ROWS = 300;

// `linkOf` gives the address that a row's station leads to, if any.
function drawTable(host, rows, linkOf) {
  const names = Object.keys(rows[0] ?? {}).filter((name) => rows.some((row) => row[name] !== null));
  const numeric = new Set(names.filter((name) => rows.some((row) => typeof row[name] === "number")));
  const body = element("tbody", {});
  let limit = FIRST_ROWS;

  function cell(row, name) {
    const text = written(row[name]);
    const href = name === "station" && linkOf(row);
    const className = numeric.has(name) ? "number" : text.length > 40 ? "long" : "";
    return element("td", { className, abbr: labelOf(name) }, href ? element("a", { href }, text) : text);
  }

  function fill() {
    body.replaceChildren(...rows.slice(0, limit).map((row) => element("tr", {}, ...names.map((name) => cell(row, name)))));
  }

  function sort(head, name) {
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    for (const other of heads) other.ariaSort = other !== head ? null : sign > 0 ? "ascending" : "descending";
    const order = numeric.has(name) ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
    rows = rows.toSorted(({ [name]: a }, { [name]: b }) => (a === null) - (b === null) || sign * order(a, b));
    fill();
  }

  const heads = names.map((name) => {
    const head = element("th", { className: numeric.has(name) ? "number" : "" });
    head.append(button(labelOf(name), () => sort(head, name)));
    return head;
  });
  const table = host.appendChild(element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body));
  fill();
  if (rows.length > SHORT_TABLE) {
    host.classList.add("scrolling");
    const showAll = () => ((limit = Infinity), fill(), count.replaceChildren(`${written(rows.length)} rows`));
    const count = element("div", { className: "selectors" }, `${written(rows.length)} rows`);
    if (rows.length > limit) count.append(`, of which the first ${limit} are shown`, button("Show all", showAll));
    host.before(count);
  }
  if (host.scrollWidth > host.clientWidth) table.className = "stacked";
}
