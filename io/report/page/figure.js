// A figure: one SVG with its controls and caption. It is drawn for the width that it has, so text
// keeps its size on any screen. Styles and legend are inside the SVG, so the saved file stands alone.
import { FONT_ATTRIBUTES } from "./font.js";
import { addLegend } from "./legend.js";
import { add, addButton } from "./widgets.js";

const PANEL_GAP = 16;

/** Equal columns for `count` panels of at least `least` units, with a short last row centred. */
export function panelGrid(width, count, least) {
  const most = count > 4 ? 3 : Math.min(count, 2);
  const columns = Math.max(1, Math.min(most, Math.floor(width / (least + PANEL_GAP))));
  const pitch = (width + PANEL_GAP) / columns;
  return {
    columns,
    rows: Math.ceil(count / columns),
    width: pitch - PANEL_GAP,
    corner(index, height) {
      const row = Math.floor(index / columns);
      const missing = Math.max(0, (row + 1) * columns - count);
      return [((index % columns) + missing / 2) * pitch, row * height];
    },
  };
}

const fileName = (name, subject) =>
  `${subject == null ? name : `${name}-${subject}`}.svg`.replace(/[\s\p{C}/\\:*?"<>|%]+/gu, "_");

function download(svg, name) {
  // XML cannot hold control characters, which a variable's name may have.
  const text = new XMLSerializer()
    .serializeToString(svg.node())
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function addFigure(parent, name, title) {
  const element = add(parent, "figure", { id: `figure-${name}` });
  const bar = add(element, "div", { class: "bar" });
  bar.append("h3").text(title);
  const controls = add(bar, "div", { class: "controls" });
  const svg = add(element, "svg", {
    role: "img",
    "aria-label": title,
    ...FONT_ATTRIBUTES,
  });
  let shown;
  const room = () => element.node().clientWidth;

  function render(width) {
    figure.width = width;
    svg.selectChildren().remove();
    add(svg, "rect", { width: "100%", height: "100%", fill: "#fff" });
    shown.draw();
  }

  const figure = {
    element,
    svg,
    controls,
    caption: element.append("figcaption"),
    /**
     * Has `draw` fill the empty SVG to the figure's `width`, now and whenever that changes. The
     * saved file is named for the `subject`, and drawn at `savedWidth` if there is one.
     */
    show(draw, { subject, savedWidth } = {}) {
      shown = { draw, subject, savedWidth };
      render(room());
    },
    /** Ends the drawing at height `y`, with legends below it. */
    finish(y, ...legends) {
      const { width } = figure;
      const height = legends.reduce((top, keys) => addLegend(svg, keys, top, width), y) + 4;
      svg.attr("viewBox", `0 0 ${width} ${height}`).attr("width", width).attr("height", height);
    },
  };
  addButton(bar, "Save SVG", () => {
    if (shown.savedWidth) render(shown.savedWidth);
    download(svg, fileName(name, shown.subject));
    if (shown.savedWidth) render(room());
  });
  const refit = () => room() !== figure.width && render(room());
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(element.node());
  return figure;
}
