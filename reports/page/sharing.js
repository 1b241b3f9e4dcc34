// What lets a figure leave the page: its command, its query, its picture and its data.

// The file holds no path of its author's. Opened on disk, it finds the workspace from its own place.
const findsWorkspace = () => index.workspace.way !== null && location.protocol === "file:";

function workspacePath() {
  if (!findsWorkspace()) return index.workspace.name;
  const path = decodeURIComponent(new URL(index.workspace.way, location.href).pathname);
  return path.replace(/^\/(?=[A-Za-z]:)|(?<=.)\/$/g, "");
}

function shellLine(...words) {
  const quoted = (word) => (/^[\w@=.,:/+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);
  return ["strandline", "--workspace", workspacePath(), ...words].map(quoted).join(" ");
}

// `key` is the selection, with the model if the reader has chosen one.
function commandOf(figure, key) {
  const chosen = Object.entries(key).filter(([, value]) => value);
  const options = [...index.options, ...chosen.flatMap(([name, value]) => ["--select", `${name}=${value}`])];
  return shellLine("figure", figure.name, ...options, "-o", `${figure.name}.${figure.spec ? "pdf" : "csv"}`);
}

async function queryOf(figure, key) {
  const part = figure.parts.find((part) => [null, key.variable].includes(part.variable));
  const relations = [];
  for (const name of figure.computed) {
    const { empty, rows } = await blob(index.computed[name]);
    const used = rows.filter(([own]) => Object.entries(own).every(([column, value]) => (key[column] ?? value) === value));
    const values = used.length ? `\n    UNION ALL VALUES\n    ${used.map(([, row]) => row).join(",\n    ")}` : "";
    relations.push(`${name} AS (\n    -- No view holds the results of tests, so they are written out.\n    ${empty}${values}\n)`);
  }
  const tests = Object.entries(key).map(([name, value]) => {
    const [column, text] = [`"${name.replaceAll('"', '""')}"`, `'${value.replaceAll("'", "''")}'`];
    return `coalesce(${column}::VARCHAR, ${name === "model" ? text : "''"}) = ${text}`;
  });
  return [
    `-- Save this as query.sql, and run: ${shellLine("sql").replaceAll(/[\r\n]/g, " ")} < query.sql`,
    relations.length && `WITH ${relations.join(", ")}`,
    `FROM (\n${await blob(part.query)}\n)`,
    tests.length && `WHERE ${tests.join("\n    AND ")}`,
  ].filter(Boolean).join("\n");
}

function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The panels as they stand on the page, with their headings, in one SVG.
// Under them stand the options that changed the values, which the page says elsewhere.
function pictureOf(grid, key) {
  const svg = (tag, attributes, node = document.createElementNS("http://www.w3.org/2000/svg", tag)) => {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  };
  const whole = grid.getBoundingClientRect();
  const parts = [...grid.querySelectorAll("h4, .chart > svg")].map((part) => {
    const { left, top, width, height } = part.getBoundingClientRect();
    const [x, y] = [left - whole.left, top - whole.top];
    if (part.localName === "svg") return svg("svg", { x, y, width, height }, part.cloneNode(true));
    const heading = svg("text", { x, y: y + 14, style: "font: bold 13px Helvetica, Arial, sans-serif" });
    return Object.assign(heading, { textContent: part.textContent });
  });
  const changes = index.samples
    .filter((sample) => ["variable", "reference"].every((name) => (key[name] ?? sample[name]) === sample[name]))
    .flatMap((sample) => sample.changes);
  const right = Math.max(
    ...parts.map((part) => +part.getAttribute("x") + +part.getAttribute("width")),
    ...changes.map((line) => 6 * line.length),
  );
  for (const [at, textContent] of changes.entries()) {
    const line = svg("text", { x: 0, y: whole.height + 16 * at + 12, style: "font: 11px Helvetica, Arial, sans-serif" });
    parts.push(Object.assign(line, { textContent }));
  }
  const picture = svg("svg", { width: right, height: whole.height + 16 * changes.length });
  picture.append(svg("rect", { width: "100%", height: "100%", fill: "white" }), ...parts);
  return new XMLSerializer().serializeToString(picture);
}

async function dataOf(figure, key, panels) {
  const tables = [];
  for (const panel of panels) {
    const { datasets, image } = await unpackPanel(panel, key.model);
    const rows = image ? Array.from(image.cells.value.keys(), cellRows(image)) : (datasets.rows ?? datasets.stations ?? []);
    tables.push(rows.map((row) => ({ ...key, ...(figure.repeat && { [figure.repeat]: panel.name }), ...row })));
  }
  const rows = tables.flat();
  const names = Object.keys(rows[0] ?? {});
  const field = (value) => {
    if (typeof value !== "string") return value ?? "";
    const isFormula = /^(\s*[=+\-@]|[\t\r])/.test(value) && !/^[+-]\d+(\.\d+)?$/.test(value); // to a spreadsheet
    return `"${isFormula ? "'" : ""}${value.replaceAll('"', '""')}"`;
  };
  const dated = (row, name) => (figure.times.includes(name) && row[name] !== null ? new Date(row[name]).toISOString() : row[name]);
  return [names, ...rows.map((row) => names.map((name) => dated(row, name)))].map((line) => `${line.map(field).join(",")}\n`).join("");
}
