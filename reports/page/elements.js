// Elements are made from nodes and never from markup, so a user's text stays text.

const LABELS = new Map([["analysis_id", "Period"], ["term", "Of"]]);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

function note(...children) {
  return element("p", { className: "note" }, ...children);
}

function button(text, onclick, properties) {
  return element("button", { type: "button", onclick, ...properties }, text);
}

function labelOf(name) {
  return LABELS.get(name) ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
}

// `owner` is the figure whose own selector this is. The id lets it keep the focus when it is drawn anew.
function selector({ name, options, value, title }, owner) {
  if (options.length < 2) return value && element("label", {}, `${labelOf(name)}: ${title}`);
  const key = owner ? `${owner}.${name}` : name;
  const onchange = () => (location.hash = link({ [key]: select.value }));
  const select = element("select", { name, id: `select-${key}`, onchange });
  for (const option of options) select.append(new Option(option.title, option.value, false, option.value === value));
  return element("label", {}, labelOf(name), select);
}

function written(value, digits = 4) {
  if (typeof value !== "number") return String(value ?? "–");
  return value.toLocaleString("en", Number.isInteger(value) ? {} : { maximumSignificantDigits: digits });
}
