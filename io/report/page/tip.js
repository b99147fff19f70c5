// The tooltip, which follows a mouse and answers a tap.
import * as d3 from "./d3.js";

const OFFSET = 14;
// A finger hits within about this many pixels of what it aims at.
const FINGER = 10;

export const hideTip = () => d3.select("#tip").property("hidden", true);

/** Shows lines of text by the pointer, the first as a heading. */
function showTip({ clientX, clientY }, lines) {
  const tip = d3.select("#tip").property("hidden", false).style("left", 0).style("top", 0);
  tip
    .selectAll("div")
    .data(lines.filter(Boolean))
    .join("div")
    .text((line) => line);
  const { width, height } = tip.node().getBoundingClientRect();
  const beside = (at, size, room) =>
    Math.max(0, at + OFFSET + size > room ? at - OFFSET - size : at + OFFSET);
  tip
    .style("left", `${scrollX + beside(clientX, width, document.documentElement.clientWidth)}px`)
    .style("top", `${scrollY + beside(clientY, height, innerHeight)}px`);
}

/**
 * Gives an SVG element a tooltip. `describe` takes a point in it and the further reach that a
 * finger needs, and returns lines or nothing.
 */
export function onPoint(element, describe) {
  const isFinger = (event) => event.pointerType === "touch";
  element
    .on("pointerdown pointermove", (event) => {
      const lines = describe(d3.pointer(event, element.node()), isFinger(event) ? FINGER : 0);
      if (lines) showTip(event, lines);
      else hideTip();
    })
    // A finger leaves as it lifts. Its tip stays until the next touch.
    .on("pointerleave", (event) => isFinger(event) || hideTip())
    .on("pointercancel", hideTip);
}
