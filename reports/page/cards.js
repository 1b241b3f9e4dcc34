// A figure's card: its own selectors, its panels, its caption, and ways to take it along.

const MOST_NOTES = 3;
const PANEL = 520; // pixels, of two panels across
const openQueries = new Set();

// What a card shows: one selection, by its own choices among those that the page's have left.
function plan({ figure, selections }, wanted, pageKeys, model) {
  const choices = [];
  for (const name of figure.by.filter((name) => !pageKeys.includes(name))) {
    const asked = name === "model" && model ? model : (wanted.get(`${figure.name}.${name}`) ?? (name === "model" ? null : wanted.get(name)));
    const chosen = choice(selections, name, asked);
    selections = selections.filter(({ key }) => key[name] === chosen.value);
    choices.push(chosen);
  }
  const [selection] = selections;
  const key = { ...selection.key, ...(model && selection.models && { model }) };
  const hasModel = ({ name, facts }) => (figure.repeat === "model" ? name === model : (facts.models?.includes(model) ?? true));
  return { figure, key, choices, panels: model ? selection.panels.filter(hasModel) : selection.panels };
}

// Returns the card, and the function that draws it once it has a width.
function card({ figure, key, choices, panels }, page) {
  const hosts = panels.map(({ heading }) => element("div", { className: "panel" }, heading && element("h4", {}, heading)));
  const grid = element("div", { className: "panels" }, ...hosts);
  const { panels_across = 2, most_width = PANEL } = panels[0].facts;
  if (figure.repeat) grid.style.setProperty("--panel", `${Math.min((2 * PANEL) / panels_across - 12, most_width)}px`);
  const controls = element("div", { className: "selectors" }, ...choices.map((own) => selector(own, figure.name)));
  const saving = [
    figure.spec && button("Save figure", () => save(`${figure.name}.svg`, "image/svg+xml", pictureOf(grid, key))),
    button("Save data", async () => save(`${figure.name}.csv`, "text/csv", await dataOf(figure, key, panels))),
  ];
  const node = element(
    "figure",
    { id: `figure-${figure.name}` },
    element("h3", {}, figure.title),
    controls,
    ...replacements(choices),
    grid,
    element("figcaption", {}, figure.caption),
    element("footer", {}, element("div", { className: "selectors" }, ...saving), queryAndCommand(figure, key)),
  );
  const linkOf = (datum) => linkOfMark(page, { ...key, ...datum });
  const charts = [];

  async function draw() {
    const notes = new Set();
    for (const [at, panel] of panels.entries()) {
      const data = await unpackPanel(panel, key.model);
      if (!figure.spec) {
        drawTable(hosts[at], data.datasets.rows, linkOf);
        continue;
      }
      charts.push(await drawChart(hosts[at], figure, data));
      makeReadable(charts.at(-1), [figure.title, panel.heading].filter(Boolean).join(", "), linkOf);
      for (const row of data.datasets.rows ?? []) if (row.note) notes.add(row.note);
    }
    grid.after(...[...notes].slice(0, MOST_NOTES).map((text) => note(text)));
    if (charts[0]?.facts.plane) controls.append(element("span", { className: "zoom" }, ...makeZoomable(charts)));
  }

  return { node, draw, charts };
}

function queryAndCommand(figure, key) {
  const query = element("pre", { className: "query" });
  const details = element(
    "details",
    { open: openQueries.has(figure.name) },
    element("summary", {}, "Query and command"),
    findsWorkspace() ? "" : element("p", {}, `Run these in the folder that holds the workspace “${index.workspace.name}”.`),
    element("pre", { className: "command" }, commandOf(figure, key)),
    query,
  );
  details.ontoggle = async () => {
    openQueries[details.open ? "add" : "delete"](figure.name);
    query.textContent ||= await queryOf(figure, key);
  };
  return details;
}

// Each card spans as many of the grid's thin rows as it is tall, so that short ones leave no holes.
const ROW = 4;
const packing = new ResizeObserver((entries) => packCards(entries.map(({ target }) => target)));

function packCards(nodes) {
  const spans = nodes.map((node) => Math.ceil((node.offsetHeight + 14) / ROW));
  nodes.forEach((node, at) => (node.style.gridRowEnd = `span ${spans[at]}`));
}
