// Numbers as the page prints them. A missing value is null, and prints as a dash.

const MISSING = "–";

const typeset = (text) => text.replace(/^-/, "−");

/** @type {(value: ?number, digits?: number) => string} */
export const fixed = (value, digits = 3) =>
  value == null ? MISSING : typeset(value.toFixed(digits));

/** @type {(value: ?number) => string} */
export const whole = (value) =>
  value == null ? MISSING : typeset(Math.round(value).toLocaleString("en-US"));

/** Three significant digits, and more where the whole part needs them. */
export function general(value) {
  if (value == null || Math.abs(value) >= 1000) return whole(value);
  return typeset(String(Number(value.toPrecision(3))));
}

export const level = (value) => (value != null && value < 0.0005 ? "<0.001" : fixed(value));

/** A probability from a finite sample is never shown as certain. */
export const chance = (value) => (value >= 0.9995 ? ">0.999" : level(value));

export const percent = (share) =>
  share == null ? MISSING : `${Number((100 * share).toFixed(2))}%`;

export const span = (lower, upper) =>
  lower == null ? MISSING : `${fixed(lower)} to ${fixed(upper)}`;

export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

export const sentences = (...parts) => parts.filter(Boolean).join(" ");

/** R and Python hand a list of one back as its one item. */
export const asList = (setting) => [setting].flat();
