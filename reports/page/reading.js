// Read a chart's values by a tap or by the arrow keys. A spot is a place in the plot, with its tooltip.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FINGER = 40; // pixels within which a tap finds a mark
let lastRead;
const ring = document.body.appendChild(element("div", { id: "ring", hidden: true }));
const spoken = document.body.appendChild(element("div", { id: "spoken", role: "status" }));

// The marks that have a tooltip. Several marks may stand for one row, and the first of them counts.
function markSpots(chart) {
  const spots = new Map();
  (function visit(mark, left, top) {
    for (const item of mark.items) {
      const [x, y] = [left + (item.x ?? 0), top + (item.y ?? 0)];
      if (mark.marktype === "group") for (const child of item.items) visit(child, x, y);
      const spot = { x: x + (item.width ?? 0) / 2, y: y + (item.height ?? 0) / 2, tooltip: item.tooltip, datum: item.datum };
      const isClipped = mark.clip && (item.x < -1 || item.y < -1 || item.x > mark.group.width + 1 || item.y > mark.group.height + 1);
      const id = item.tooltip && !isClipped && JSON.stringify(item.tooltip);
      if (id && !spots.has(id)) spots.set(id, { ...spot, id });
    }
  })(chart.view.scenegraph().root, 0, 0);
  return [...spots.values()];
}

function markReader(chart) {
  return {
    at(point) {
      const distance = ({ x, y }) => Math.hypot(x - point.x, y - point.y);
      return markSpots(chart).filter((spot) => distance(spot) < FINGER).sort((a, b) => distance(a) - distance(b))[0];
    },
    next(from, [across, down]) {
      const spots = markSpots(chart);
      const at = spots.findIndex((spot) => spot.id === from?.id);
      return spots.at(at < 0 ? 0 : (at + across + down) % spots.length);
    },
  };
}

// `linkOf` gives the address that a mark's row leads to, if any.
function makeReadable(chart, title, linkOf) {
  const { node, view } = chart;
  const reader = chart.image ? cellReader(chart) : markReader(chart);

  function show(spot) {
    chart.spot = spot;
    if (!spot && lastRead !== chart) return; // another chart has taken the tooltip over
    lastRead = chart;
    const point = new DOMPoint(spot?.x, spot?.y).matrixTransform(toWindow(chart));
    view.tooltip()(null, { clientX: point.x, clientY: point.y }, null, spot?.tooltip);
    ring.hidden = !spot;
    ring.style.translate = `${point.x + scrollX}px ${point.y + scrollY}px`;
    spoken.textContent = Object.entries(spot?.tooltip ?? {}).map((line) => line.join(": ")).join(". ");
  }

  function follow(datum) {
    const href = datum && linkOf(datum);
    if (href) location.hash = href;
  }

  Object.assign(node, { tabIndex: 0, role: "application", ariaLabel: `${title}. The arrow keys read its values.` });
  node.onkeydown = (event) => {
    if (event.key in ARROWS && !event.shiftKey) show(reader.next(chart.spot, ARROWS[event.key]));
    else if (event.key === "Enter") follow(chart.spot?.datum);
    else if (event.key === "Escape") show();
    else return;
    event.preventDefault();
  };
  node.onblur = () => show();
  let byMouse = true;
  node.addEventListener("pointerdown", (event) => (byMouse = event.pointerType === "mouse"));
  // A click follows a mark's link. A tap first reads the mark, and a second tap follows it.
  view.addEventListener("click", (event, item) => {
    if (chart.wasDragged) return;
    if (byMouse && !chart.image) return follow(item?.datum);
    const spot = reader.at(pointInPlot(chart, event));
    if (spot?.datum && spot.id === chart.spot?.id) follow(spot.datum);
    show(spot);
  });
  if (chart.image) {
    node.addEventListener("pointermove", (event) => event.pointerType === "mouse" && show(reader.at(pointInPlot(chart, event))));
    node.addEventListener("mouseleave", () => show());
  }
  chart.hideReading = () => chart.spot && show();
}
