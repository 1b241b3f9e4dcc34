// All that the reader has chosen is in the address, so any view can be shared as a link.
// A choice of the whole page is NAME=VALUE, and that of one figure is FIGURE.NAME=VALUE.

function state() {
  return new URLSearchParams(location.hash.slice(1));
}

function link(changes, next = state()) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === undefined) next.delete(name);
    else next.set(name, value);
  }
  return `#${next}`;
}

// A link to another page. Of the choices on this one, only the model goes along, if it is there too.
function linkToPage(to) {
  const model = state().get("model");
  const isThere = index.samples.some((sample) => sample.models.includes(model) && (to.variable ?? sample.variable) === sample.variable);
  return link({ ...to, model: isThere ? model : null }, new URLSearchParams());
}

// The values that these selections offer for a selector, and the one to show: the wanted, else the first.
function choice(selections, name, wanted) {
  const titles = new Map(selections.map(({ key, titles }) => [key[name], titles[name] ?? (key[name] || "None")]));
  const options = [...titles].map(([value, title]) => ({ value, title }));
  if (name === "lead_day") options.sort((a, b) => a.value - b.value);
  const { value, title } = options.find((option) => option.value === wanted) ?? options[0] ?? {};
  return { name, options, value, title, wanted };
}

// Nothing takes the place of what was asked for without a word.
function replacements(choices) {
  return choices
    .filter(({ wanted, value }) => wanted && value !== undefined && wanted !== value)
    .map(({ name, wanted, title }) => note(`${labelOf(name)} “${wanted}” is not here. This shows: ${title}.`));
}
