// Reads what a page shows, and what it saves.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

export const isChromium = (page) => page.context().browser().browserType().name() === "chromium";
export const panelsOf = (page, figure = "network") => page.locator(`#figure-${figure} .graph`);
export const sectionsOf = (page) => page.locator("nav a").allTextContents();
export const nextFrame = (page) => page.evaluate(() => new Promise(requestAnimationFrame));
export const readTip = (page) => page.locator("#tip:visible div").allTextContents();

/** Every row of a table, over all of its pages, as objects keyed by the headings. */
export const readTable = (page, name) =>
  page.locator(`#table-${name}`).evaluate((holder) => {
    const texts = (parent, cells) =>
      [...parent.querySelectorAll(cells)].map((one) => one.textContent);
    const button = (text) =>
      [...holder.querySelectorAll("button")].find((one) => one.textContent === text);
    const headings = texts(holder, "th");
    const rows = [];
    while (!button("Previous").disabled) button("Previous").click();
    for (;;) {
      for (const row of holder.querySelectorAll("tbody tr")) {
        rows.push(Object.fromEntries(texts(row, "td").map((text, i) => [headings[i], text])));
      }
      if (button("Next").disabled) return rows;
      button("Next").click();
    }
  });

export const numbersIn = (text) =>
  (
    text
      .replaceAll("−", "-")
      .replaceAll(",", "")
      .match(/-?\d+(\.\d+)?/g) ?? []
  ).map(Number);

/** A printed text holds these numbers, to three decimals. */
export function assertShows(text, ...expected) {
  const shown = numbersIn(text);
  const tolerance = /[<>]/.test(text) ? 0.00101 : 0.00051;
  assert.equal(shown.length, expected.length, text);
  shown.forEach((value, index) =>
    assert.ok(Math.abs(value - expected[index]) < tolerance, `${text} is not ${expected}`),
  );
}

/** The centres of a panel's nodes, and the ends of its links, in the panel's own units. */
export const readGraph = (panel) =>
  panel.evaluate((graph) => ({
    title: graph.querySelector("text").textContent,
    nodes: [...graph.querySelectorAll(".nodes circle:not(.found)")].map(
      (node) => `${node.getAttribute("cx")},${node.getAttribute("cy")}`,
    ),
    links: [...graph.querySelectorAll(".links")].flatMap((path) =>
      path
        .getAttribute("d")
        .split("M")
        .slice(1)
        .map((link) => ({
          ends: link.split("L"),
          color: path.getAttribute("stroke"),
          opacity: Number(path.getAttribute("stroke-opacity")),
        })),
    ),
  }));

/** Firefox's driver has no touch screen, so there the events of a tap are made by hand. */
export function tap(page, x, y) {
  if (isChromium(page)) return page.touchscreen.tap(x, y);
  return page.evaluate(
    ([clientX, clientY]) => {
      const touch = { clientX, clientY, pointerType: "touch", bubbles: true };
      for (const type of ["pointerdown", "pointerup", "pointerleave"]) {
        document.elementFromPoint(clientX, clientY).dispatchEvent(new PointerEvent(type, touch));
      }
    },
    [x, y],
  );
}

/** The place on the screen of a node of a panel, or of a point between two. */
export async function placeOf(panel, from, to = from, share = 0.5) {
  const { nodes } = await readGraph(panel);
  const [a, b] = [from, to].map((index) => nodes[index].split(",").map(Number));
  const at = a.map((start, axis) => start + share * (b[axis] - start));
  return panel.evaluate((graph, [x, y]) => {
    const corner = () => graph.querySelector("svg > rect").getBoundingClientRect();
    scrollBy(0, corner().y + y - innerHeight / 2);
    return [corner().x + x, corner().y + y];
  }, at);
}

/**
 * Clicks a figure's button, and returns the file's `name` and `texts`. The file must be well formed,
 * and librsvg must draw more than a blank sheet from it.
 */
export async function saveSvg(figure) {
  const { name, source, texts } = await figure.evaluate(async (element) => {
    // Firefox does not report downloads to its driver, so the link is caught as it is clicked.
    const saved = {};
    URL.createObjectURL = (blob) => (saved.blob = blob) && "";
    HTMLAnchorElement.prototype.click = function () {
      saved.name = this.download;
    };
    element.querySelector(".bar > button").click();
    const text = await saved.blob.text();
    const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
    const found = [...parsed.querySelectorAll("text")].map((one) => one.textContent);
    return { name: saved.name, source: text, texts: found };
  });
  const render = (input) => execFileSync("rsvg-convert", ["--width", "300"], { input });
  const blank = source.replace(/<(g|text)\b.*<\/svg>/s, "</svg>");
  assert.ok(render(source).length > 1.5 * render(blank).length, `${name} is blank`);
  return { name, texts };
}
