// The report's data: an index, and compressed blobs that are unpacked when first shown.

const index = JSON.parse(document.getElementById("index").textContent);
const unpacked = new Map();

function inflated(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

function blob(id) {
  if (!unpacked.has(id)) unpacked.set(id, inflated(id).json());
  return unpacked.get(id);
}

// Numbers of four bytes, which are stored with all their first bytes first, and so on.
async function words(id, Type) {
  const planes = new Uint8Array(await inflated(id).arrayBuffer());
  const bytes = new Uint8Array(planes.length);
  const count = planes.length / 4;
  for (let byte = 0; byte < 4; byte++) {
    for (let word = 0; word < count; word++) bytes[4 * word + byte] = planes[byte * count + word];
  }
  return new Type(bytes.buffer);
}

// Packed data is a blob's id, or some rows of a table, whose blob has pairs of a column's name and its values.
async function unpackRows(packed) {
  if (typeof packed === "string") return structuredClone(await blob(packed));
  const { table, start, end } = packed;
  const columns = await blob(table);
  return Array.from({ length: end - start }, (_, row) => Object.fromEntries(columns.map(([name, values]) => [name, values[start + row]])));
}

// A panel's data and facts, for one model if the reader has chosen one.
async function unpackPanel(panel, model) {
  const datasets = {};
  for (const [name, packed] of panel.data) datasets[name] = await unpackRows(packed);
  const facts = { ...panel.facts };
  if (model && datasets.rows) datasets.rows = datasets.rows.filter((row) => (row.model ?? model) === model);
  if (model && facts.models) {
    facts.models_and_reference = facts.models_and_reference?.filter((name) => name === model || !facts.models.includes(name));
    facts.models = [model];
  }
  return { datasets, facts, image: panel.image && (await unpackImage(panel.image)) };
}

function variableOf(id) {
  return index.variables.find((variable) => variable.id === id);
}
