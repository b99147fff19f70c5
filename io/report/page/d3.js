// The parts of d3 that the page may use. The bundle keeps only what it does use.
export * from "d3-array";
export * from "d3-axis";
export * from "d3-force";
export * from "d3-interpolate";
export * from "d3-scale";
export * from "d3-selection";
export * from "d3-zoom";
