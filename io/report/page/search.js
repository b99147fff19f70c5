// What a search box finds. Each word of the query must occur, and whole names come first.
import * as d3 from "./d3.js";
import { add } from "./widgets.js";

/** Two names may be joined by any of these, which may also stand within a name. */
const simplify = (text) =>
  text
    .toLowerCase()
    .replace(/[\s,;–—-]+/g, " ")
    .trim();

/** The items with every word in one of their texts: first those with most texts that equal one. */
function search(query, items, textsOf) {
  const words = query.split(" ");
  const isNamed = (text) => ` ${query} `.includes(` ${text} `);
  const read = items.map((item) => {
    const texts = textsOf(item).map(simplify);
    const complete = words.every((word) => texts.some((text) => text.includes(word)));
    return { item, complete, named: texts.filter(isNamed) };
  });
  const itemsOf = (found) => found.map(({ item }) => item);
  const complete = read.filter((one) => one.complete);
  // The longest names use up the query first, so that "IL-6" does not also name "IL".
  let rest = ` ${query} `;
  const spelled = d3.sort(new Set(read.flatMap((one) => one.named)), (text) => -text.length);
  const used = spelled.filter((text) => rest !== (rest = rest.replace(` ${text} `, "  ")));
  return {
    matches: itemsOf(d3.sort(complete, (one) => -one.named.length)),
    named: rest.trim()
      ? []
      : itemsOf(read.filter((one) => one.named.some((text) => used.includes(text)))),
  };
}

/**
 * Adds a search box. It calls back with a function of items and their texts, or null when it is
 * empty, and with its text. The function returns the `matches` and, if the query is all whole names,
 * the items that it has `named`.
 */
export const addSearch = (parent, title, changed) =>
  add(parent, "input", { type: "search", placeholder: title, "aria-label": title }).on(
    "input",
    (event) => {
      const query = simplify(event.target.value);
      changed(
        query ? (items, textsOf) => search(query, items, textsOf) : null,
        event.target.value.trim(),
      );
    },
  );
