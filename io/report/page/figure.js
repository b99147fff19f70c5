// A figure: one SVG with its controls and caption. All styling is in attributes and the legend is
// inside the SVG, so the saved file stands alone.
import { INK } from "./colors.js";
import { add, addButton } from "./widgets.js";

export const FULL_WIDTH = 1080;
export const HALF_WIDTH = 528;
export const FONT_SIZE = 12;
const FONT = "Helvetica, Arial, sans-serif";

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `100px ${FONT}`;

export const textWidth = (text, size = FONT_SIZE) => (ruler.measureText(text).width * size) / 100;

/** The text, without its middle if it is too wide: names often differ only at one end. */
export function shorten(text, width, size = FONT_SIZE) {
  if (textWidth(text, size) <= width) return text;
  const letters = [...text];
  for (let kept = Math.min(letters.length - 1, 120); kept > 2; kept--) {
    const tail = Math.ceil(kept / 3);
    const short = `${letters.slice(0, kept - tail).join("")}…${letters.slice(-tail).join("")}`;
    if (textWidth(short, size) <= width) return short;
  }
  return "…";
}

export const addText = (parent, text, x, y, attributes = {}) =>
  add(parent, "text", { x, y, dy: "0.35em", fill: INK, ...attributes }).text(text);

export const addGroup = (parent, x, y) => add(parent, "g", { transform: `translate(${x},${y})` });

function saveFigure(svg, name) {
  // XML cannot hold control characters, which a variable's name may have.
  const text = new XMLSerializer()
    .serializeToString(svg.node())
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  link.download = `${name}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function addFigure(parent, name, title, width = FULL_WIDTH) {
  const figure = add(parent, "figure", {
    id: `figure-${name}`,
    class: width === FULL_WIDTH ? "full" : "half",
  });
  const bar = add(figure, "div", { class: "bar" });
  bar.append("h3").text(title);
  const controls = add(bar, "div", { class: "controls" });
  const svg = add(figure, "svg", {
    role: "img",
    "aria-label": title,
    "font-family": FONT,
    "font-size": FONT_SIZE,
  });
  addButton(bar, "Save SVG", () => saveFigure(svg, name));
  return {
    svg,
    width,
    controls,
    caption: figure.append("figcaption"),
    clear: () => svg.selectChildren().remove(),
    /** Ends the drawing at height `y`, with a legend below it. */
    finish(y, ...legends) {
      const height = legends.reduce((top, keys) => addLegend(svg, keys, top, width), y) + 4;
      svg.attr("viewBox", `0 0 ${width} ${height}`).attr("width", width).attr("height", height);
    },
  };
}

// A legend's key is a text, and a mark that draws itself 22 units wide around y = 0.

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

export const areaKey = (text, fill) => ({
  text,
  mark: (at) => add(at, "rect", { y: -6, width: 22, height: 12, fill }),
});

/** Lays keys out in centred rows, and returns the height below them. */
function addLegend(svg, keys, top, width) {
  const rows = [];
  for (const key of keys.filter(Boolean)) {
    const text = shorten(key.text, 320);
    const indent = key.mark ? 27 : 0;
    const size = indent + textWidth(text) + 14;
    if (rows.length === 0 || rows.at(-1).size + size > width) {
      rows.push({ size: 0, group: add(svg, "g", { class: "legend" }) });
    }
    const row = rows.at(-1);
    const at = addGroup(row.group, row.size, 0);
    key.mark?.(at);
    addText(at, text, indent, 0);
    row.size += size;
  }
  rows.forEach(({ group, size }, index) =>
    group.attr("transform", `translate(${(width - size + 14) / 2},${top + 22 * index + 15})`),
  );
  return top + 22 * rows.length;
}
