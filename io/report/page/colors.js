// Colours from the colour-blind-safe schemes of Okabe and Ito, and of Paul Tol. Blue and vermilion
// stand for a partial correlation's sign, so no block takes them.

export const INK = "#1d2430";
export const MUTED = "#5c6675";
export const RULE = "#d9dde3";
export const POSITIVE = "#0072b2";
export const NEGATIVE = "#d55e00";
export const STRONGER_A = "#762a83";
export const STRONGER_B = "#1b7837";
export const HIGHLIGHT = "#ffd92f";
export const ENVELOPE = "#d7e9f7";
export const PLAIN_NODE = "#c3c9d2";

export const BLOCK_COLORS = [
  "#44aa99",
  "#ddcc77",
  "#aa4499",
  "#88ccee",
  "#332288",
  "#999933",
  "#cc6677",
  "#117733",
];

const SERIES_COLORS = ["#332288", "#44aa99", "#cc6677", "#999933", "#88ccee", "#aa4499"];

export const seriesColor = (index) => SERIES_COLORS[index % SERIES_COLORS.length];

export const signColor = (value) => (value < 0 ? NEGATIVE : POSITIVE);
