// The room that text takes in a figure. The reader's machine chooses the font, so it is measured.
import * as d3 from "./d3.js";

const FONT = "Helvetica, Arial, sans-serif";
export const FONT_SIZE = 12;

/** For a figure's SVG. Letters that were fitted to the pixels would not scale with their size. */
export const FONT_ATTRIBUTES = {
  "font-family": FONT,
  "font-size": FONT_SIZE,
  "text-rendering": "geometricPrecision",
};

const [normal, bold] = ["normal", "bold"].map((weight) => {
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `${weight} 100px ${FONT}`;
  return ruler;
});

export const textWidth = (text, size = FONT_SIZE, weight = "normal") =>
  ({ normal, bold })[weight].measureText(text).width * (size / 100);

const heights = new Map();

/** The height of a line, which browsers round each in their own way. */
export function textHeight(size) {
  if (!heights.has(size)) {
    const svg = d3.select("body").append("svg").style("position", "fixed");
    for (const entry of Object.entries(FONT_ATTRIBUTES)) svg.attr(...entry);
    const line = svg.append("text").attr("font-size", size).text("Ag");
    heights.set(size, line.node().getBoundingClientRect().height);
    svg.remove();
  }
  return heights.get(size);
}
