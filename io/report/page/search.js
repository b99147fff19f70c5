// What a search box finds. Each word of the query must occur, and whole names come first.
import * as d3 from "./d3.js";
import { add } from "./widgets.js";

const simplify = (text) => text.trim().toLowerCase();

/** The items with every word in one of their texts: first those with most texts that equal one. */
function search(query, items, textsOf) {
  const words = query.split(/[\s–—]+/).filter(Boolean);
  const spaced = ` ${words.join(" ")} `;
  const isNamed = (text) => text === query || spaced.includes(` ${text} `);
  const read = items.map((item) => {
    const texts = textsOf(item).map(simplify);
    const complete = words.every((word) => texts.some((text) => text.includes(word)));
    return { item, complete, named: texts.filter(isNamed).length };
  });
  const itemsOf = (found) => found.map(({ item }) => item);
  const complete = read.filter((one) => one.complete);
  return {
    matches: itemsOf(d3.sort(complete, (one) => -one.named)),
    named: itemsOf(read.filter((one) => one.named > 0)),
  };
}

/**
 * Adds a search box. It calls back with null when it is empty, and otherwise with a function of
 * items and their texts. That returns the `matches`, and the items that the query has `named` whole.
 */
export const addSearch = (parent, title, changed) =>
  add(parent, "input", { type: "search", placeholder: title, "aria-label": title }).on(
    "input",
    (event) => {
      const query = simplify(event.target.value);
      changed(query ? (items, textsOf) => search(query, items, textsOf) : null);
    },
  );
