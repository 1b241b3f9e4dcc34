// Draw one chart: fill a figure's one specification with a panel's data and facts.

const AXIS_ROOM = 56;
const TALLEST = 440;
const NARROW = 460;

async function drawChart(host, figure, { datasets, facts, image }) {
  facts.span = Math.max(facts.least_width ?? 0, Math.min(host.clientWidth, facts.most_width ?? Infinity));
  const spec = JSON.parse(JSON.stringify(figure.spec), (_, value) =>
    typeof value === "string" ? value.replace(/⟦(\w+)⟧/g, (__, name) => facts[name] ?? "") : value,
  );
  spec.datasets = { ...spec.datasets, ...structuredClone(datasets), ...(image && { image: [paint(image, facts)] }) };
  spec.params = [{ name: "facts", value: facts }, ...(spec.params ?? [])];
  let patch;
  if (facts.aspect) {
    spec.width = facts.plot_width = Math.min(facts.span - AXIS_ROOM, TALLEST / facts.aspect);
    spec.height = spec.width * facts.aspect;
    host.classList.add("shaped");
  } else if (spec.mark || spec.layer) {
    spec.width = facts.span;
    // A legend that starts under a narrow plot would run off its right side.
    if (facts.span < NARROW) spec.config.legend.layout = { bottom: { anchor: "end" } };
    // Set after compiling, since Vega-Lite warns about it when a chart's height follows its rows.
    patch = (compiled) => ({ ...compiled, autosize: { type: "fit-x", contains: "padding" } });
  }
  const node = host.appendChild(element("div", { className: "chart" }));
  const { view, finalize } = await vegaEmbed(node, spec, { renderer: "svg", actions: false, defaultStyle: false, patch });
  mendGradients(node);
  return { node, view, finalize, facts, image };
}

// Vega refers to a gradient by the page's whole address, which breaks on a name like "report (1).html".
function mendGradients(node) {
  for (const name of ["fill", "clip-path"]) {
    for (const shape of node.querySelectorAll(`[${name}^="url("]`)) {
      shape.setAttribute(name, shape.getAttribute(name).replace(/.*#/, "url(#"));
    }
  }
}

// From a chart's plot, in its own pixels, to the window.
function toWindow({ node }) {
  return node.querySelector("svg > g").getScreenCTM();
}

function pointInPlot(chart, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(toWindow(chart).inverse());
}
