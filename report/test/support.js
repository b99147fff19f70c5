// Runs the built command, and opens its report from file:// in each browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test as nodeTest } from "node:test";
import { pathToFileURL } from "node:url";
import { csvFormatRows, csvParse, csvParseRows } from "d3-dsv";
import { launchers, openTab } from "./browsers.js";

export const WINE = join(import.meta.dirname, "../../examples/wine.csv");
/** Enough of a posterior to draw. No test may depend on its numbers. */
export const BRIEFLY = ["--chains", "2", "--warmup", "50", "--draws", "100"];
/** For `blocks`: the Fiedler prior's mode, which has many edges and takes no chains. */
export const AS_MODE = ["--prior", "fiedler"];
export const scratch = mkdtempSync(join(tmpdir(), "precisio-report-"));

// One tab for all tests, since a new one costs more than most tests do.
const tabs = {};
for (const [name, launch] of Object.entries(launchers)) {
  const browser = await launch();
  after(() => browser.close());
  tabs[name] = await openTab(browser, /^(data:,|file:.*\/report\.html(#\w+)?)$/);
}
after(() => rmSync(scratch, { recursive: true }));

async function openIn(page, result, { width = 1280, hash = "" } = {}) {
  if (page.viewportSize().width !== width) await page.setViewportSize({ width, height: 720 });
  // A change of hash alone would not load the page again.
  if (hash) await page.goto("about:blank");
  await page.goto(pathToFileURL(result.path("report.html")).href + hash);
  await page.waitForSelector("main[aria-busy=false]");
  assert.doesNotMatch(await page.locator("main").innerHTML(), /\b(NaN|undefined|null|Infinity)\b/);
  return page;
}

/**
 * Runs `body(open)` in each browser, where `open(result, {width, hash})` loads a report in place of
 * the last and gives its page. The test fails on any console message, dialog or request.
 */
export function test(title, body, browsers = Object.keys(tabs)) {
  async function runIn({ page, faults }) {
    faults.length = 0;
    await body((result, options) => openIn(page, result, options));
    assert.deepEqual(faults, []);
  }
  nodeTest(title, { concurrency: true }, (parent) =>
    Promise.all(browsers.map((name) => parent.test(name, () => runIn(tabs[name])))),
  );
}

/** For what the page says, which no browser can change. */
export const testWords = (title, body) => test(title, body, ["Chromium"]);

const results = new Map();

/** Runs a command, once, into a folder of its own, and returns readers of what it wrote. */
export function run(...words) {
  const key = JSON.stringify(words);
  if (!results.has(key)) {
    results.set(key, mkdtempSync(join(scratch, "result-")));
    execFileSync(process.env.PRECISIO, [...words, "-o", results.get(key), "--quiet"]);
  }
  const folder = results.get(key);
  const path = (name) => join(folder, name);
  return {
    path,
    summary: JSON.parse(readFileSync(path("summary.json"), "utf8")),
    csv: (name) => csvParse(readFileSync(path(`${name}.csv`), "utf8")),
  };
}

export const simulate = (options) => run("simulate", ...options.split(" ")).path("data.csv");

export const wine = () =>
  run("analyze", WINE, "--group", "cultivar", "--shuffles", "19", ...BRIEFLY);
export const single = () =>
  run(
    "network",
    WINE,
    "--where",
    "cultivar=Grignolino",
    "--rule",
    "all",
    "--prior",
    "horseshoe",
    ...BRIEFLY,
  );

/** A copy of a table under another name, with `change(text, row, column)` for each cell. */
export function rewrite(table, name, change) {
  const rows = csvParseRows(readFileSync(table, "utf8"));
  const path = join(scratch, name);
  writeFileSync(
    path,
    csvFormatRows(rows.map((cells, i) => cells.map((cell, j) => change(cell, i, j)))),
  );
  return path;
}

function copyOfReport(result, pattern, replacement) {
  const folder = mkdtempSync(join(scratch, "edited-"));
  const page = readFileSync(result.path("report.html"), "utf8").replace(pattern, replacement);
  writeFileSync(join(folder, "report.html"), page);
  return { path: (name) => join(folder, name) };
}

/** A copy of a report whose data `change` has edited, for cases that a sampler gives only by luck. */
export const edited = (result, change) =>
  copyOfReport(result, /(?<=type="application\/json">)[^<]*/, (json) => {
    const data = JSON.parse(json);
    change(data);
    return JSON.stringify(data);
  });

/** A copy of a report as on a machine that stands a wide, tall font in for Helvetica. */
export const inOtherFont = (result) =>
  copyOfReport(
    result,
    "<style>",
    `<style>@font-face { font-family: Helvetica; src: local("Liberation Mono");
      ascent-override: 110%; descent-override: 35% }`,
  );
