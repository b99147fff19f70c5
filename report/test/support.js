// Runs the built command, and opens its report in Chromium, watching for errors and requests.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { csvParse } from "d3-dsv";
import { chromium } from "playwright-core";

export const WINE = join(import.meta.dirname, "../../examples/wine.csv");
export const scratch = mkdtempSync(join(tmpdir(), "precisio-report-"));

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find((path) => existsSync(path));
assert.ok(executablePath, "chromium is not on the PATH");
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
const context = await browser.newContext({
  viewport: { width: 1280, height: 1000 },
  offline: true,
});
const faults = [];

afterEach(async () => {
  for (const page of context.pages()) await page.close();
  assert.deepEqual(faults.splice(0), []);
});

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Runs a command into a folder of its own, and returns readers of what it wrote. */
export function run(...words) {
  const folder = mkdtempSync(join(scratch, "result-"));
  execFileSync(process.env.PRECISIO, [...words, "-o", folder, "--quiet"]);
  const path = (name) => join(folder, name);
  return {
    path,
    summary: JSON.parse(readFileSync(path("summary.json"), "utf8")),
    csv: (name) => csvParse(readFileSync(path(`${name}.csv`), "utf8")),
  };
}

export const simulate = (options) => run("simulate", ...options.split(" ")).path("data.csv");

/** Opens a report. The test then fails on any console message, dialog or request. */
export async function open(result) {
  const url = pathToFileURL(result.path("report.html")).href;
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  await page.waitForSelector("main[aria-busy=false]");
  assert.doesNotMatch(await page.locator("main").innerHTML(), /\b(NaN|undefined|null|Infinity)\b/);
  return page;
}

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
        .map((link) => ({ ends: link.split("L"), color: path.getAttribute("stroke") })),
    ),
  }));

/** Clicks a figure's button, and returns the saved file's text. */
export async function saveSvg(page, figure) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    figure.getByRole("button", { name: "Save SVG" }).click(),
  ]);
  assert.match(download.suggestedFilename(), /^\w+\.svg$/);
  return readFileSync(await download.path(), "utf8");
}

/** The texts of an SVG file, which must be well formed. */
export async function textsOfSvg(page, svg) {
  const { root, broken, texts } = await page.evaluate((source) => {
    const parsed = new DOMParser().parseFromString(source, "image/svg+xml");
    return {
      root: parsed.documentElement.namespaceURI,
      broken: parsed.querySelector("parsererror") !== null,
      texts: [...parsed.querySelectorAll("text")].map((text) => text.textContent),
    };
  }, svg);
  assert.equal(root, "http://www.w3.org/2000/svg");
  assert.equal(broken, false);
  return texts;
}
