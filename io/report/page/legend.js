// Legends. A key is a text, and a mark that draws itself 22 units wide around y = 0.
import { INK, PLAIN_NODE } from "./colors.js";
import * as d3 from "./d3.js";
import { textWidth } from "./font.js";
import { add, addGroup, addText } from "./widgets.js";

const ROW_HEIGHT = 22;
const KEY_GAP = 14;
const MARK_WIDTH = 27;

export const titleKey = (text) => ({ text });

export const lineKey = (text, stroke, width = 2, dashes = null) => ({
  text,
  mark: (at) =>
    add(at, "line", { x2: 22, stroke, "stroke-width": width, "stroke-dasharray": dashes }),
});

export const dotKey = (text, fill, stroke = INK) => ({
  text,
  mark: (at) => add(at, "circle", { cx: 16, r: 5.5, fill, stroke, "stroke-width": 0.8 }),
});

// The corners of each layer's mark, and the turn of the first. The first layer has circles.
const POLYGONS = [null, [4, 0.5], [3, 0], [4, 0], [3, 0.5], [5, 0], [6, 0], [5, 0.5], [6, 0.5]];

/** A variable's mark, whose shape tells its layer. All shapes have the same area. */
export function addNodeMark(parent, layer, { cx, cy, r, ...style }) {
  if (!POLYGONS[layer]) return add(parent, "circle", { cx, cy, r, ...style });
  const [corners, turn] = POLYGONS[layer];
  const step = (2 * Math.PI) / corners;
  const reach = r * Math.sqrt(step / Math.sin(step));
  const points = d3.range(corners).map((k) => {
    const angle = step * (k + turn);
    return [+cx + reach * Math.sin(angle), cy - reach * Math.cos(angle)].map((x) => x.toFixed(1));
  });
  return add(parent, "polygon", { points: points.join(" "), ...style });
}

export const layerKeys = ({ summary: { layers = [] } }) =>
  layers.map((text, layer) => ({
    text,
    mark: (at) => addNodeMark(at, layer, { cx: 16, cy: 0, r: 5, fill: "#fff", stroke: INK }),
  }));

export const areaKey = (text, fill, stroke = null) => ({
  text,
  mark: (at) => add(at, "rect", { y: -6, width: 22, height: 12, fill, stroke }),
});

/** The colours of the blocks or modules. */
export function partKeys({ noun, parts }) {
  if (!noun || parts.length === 1) return [];
  return d3
    .groups(parts, (part) => part.color)
    .map(([color, [{ number, alone }]]) => {
      if (alone) return dotKey(`${noun} of one variable`, color);
      return dotKey(color === PLAIN_NODE ? `other ${noun}s` : `${noun} ${number}`, color);
    });
}

/** Lays keys out in centred rows, and returns the height below them. */
export function addLegend(svg, keys, top, width) {
  const rows = [];
  for (const { text, mark } of keys.filter(Boolean)) {
    const indent = mark ? MARK_WIDTH : 0;
    const size = indent + textWidth(text) + KEY_GAP;
    if (rows.length === 0 || rows.at(-1).size + size > width) {
      rows.push({ size: 0, group: add(svg, "g", { class: "legend" }) });
    }
    const row = rows.at(-1);
    const at = addGroup(row.group, row.size, 0);
    mark?.(at);
    addText(at, text, indent, 0);
    row.size += size;
  }
  rows.forEach(({ group, size }, index) => {
    const [x, y] = [(width - size + KEY_GAP) / 2, top + ROW_HEIGHT * index + 15];
    group.attr("transform", `translate(${x},${y})`);
  });
  return top + ROW_HEIGHT * rows.length;
}
