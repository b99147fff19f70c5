// The figures and tables on paper, on a phone, with long names, and as saved files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import {
  isChromium,
  nextFrame,
  panelsOf,
  placeOf,
  readGraph,
  readTable,
  readTip,
  saveSvg,
  tap,
} from "./read.js";
import { AS_MODE, BRIEFLY, rewrite, run, simulate, test, wine } from "./support.js";

const longName = (number) => `Plasma concentration of interleukin ${number} at baseline (pg/mL)`;
const longGroup = (number) =>
  `Patients randomised to treatment arm ${number} of the multicentre extension study`;

function longNames() {
  const table = rewrite(
    simulate("--model chain -p 25 -n 200 --groups 2 --blocks 2 --flipped 3"),
    "long.csv",
    (cell) => cell.replace(/^V(\d+)$/, longName("$1")).replace(/^g(\d)$/, longGroup("$1")),
  );
  return run("analyze", table, "--group", "group", "--shuffles", "0", ...BRIEFLY);
}

const large = (p) => run("blocks", simulate(`--model ar1 --blocks 6 -p ${p} -n 400`), ...AS_MODE);

/** The texts of the figures that are too small to read, or that reach outside their figure. */
const illegible = (page) =>
  page.locator("figure > svg").evaluateAll((figures) =>
    figures.flatMap((svg) => {
      const frame = svg.getBoundingClientRect();
      const scale = frame.width / svg.viewBox.baseVal.width;
      return [...svg.querySelectorAll("text")]
        .filter((text) => {
          const { left, right, width } = text.getBoundingClientRect();
          const small = scale * parseFloat(getComputedStyle(text).fontSize) < 8.99;
          return width > 0 && (small || left < frame.left - 2 || right > frame.right + 2);
        })
        .map((text) => text.textContent);
    }),
  );

test("A4 has every column of every table, and a hundred rows", async (open) => {
  const page = await open(wine());
  const tables = await Promise.all(
    ["differences", "edges", "nodes"].map((name) => readTable(page, name)),
  );
  // Playwright hands Firefox inches where it expects centimetres.
  const unit = isChromium(page) ? "cm" : "in";
  const [width, height, side] = [21, 29.7, 1.5].map((size) => size + unit);
  const margin = { left: side, right: side, top: side, bottom: side };
  const input = await page.pdf({ width, height, margin });
  assert.match(String(execFileSync("pdfinfo", ["-"], { input })), /\(A4\)/);
  const text = String(execFileSync("pdftotext", ["-layout", "-", "-"], { input }));
  const printed = text.replace(/\s/g, "");
  assert.ok(tables[1].length > 15);
  for (const row of tables.flatMap((rows) => rows.slice(0, 100))) {
    const line = Object.values(row).join("").replace(/\s/g, "");
    assert.ok(printed.includes(line), line);
  }
  assert.ok((await page.locator("#table-edges tbody tr").count()) <= 15);
});

test(
  "a print shows each filter, has headings on every sheet, and is short",
  async (open) => {
    const result = large(240);
    const page = await open(result);
    await page.locator("#table-edges").getByLabel("Filter").fill("V1");
    const input = await page.pdf({ format: "A4" });
    const sheets = String(execFileSync("pdftotext", ["-layout", "-", "-"], { input })).split("\f");
    assert.ok(result.summary.edges > 4000 && sheets.length < 15);
    const rows = result.summary.edges.toLocaleString("en-US");
    assert.match(sheets.join(), RegExp(`1–100 of [\\d,]+ for “V1”, among ${rows} rows`));
    const listing = sheets.filter((sheet) => /^ *V\d+ +V\d+ +−?0\.\d{3}/m.test(sheet));
    assert.ok(listing.length > 1);
    for (const sheet of listing) assert.match(sheet, /Variable +With/);
  },
  ["Chromium"],
);

test("a table that is wider than a phone says so", async (open) => {
  const page = await open(longNames(), { width: 390 });
  await page.locator("#table-edges .cue").waitFor();
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.locator("#table-edges .cue").waitFor({ state: "hidden" });
});

test("no edge passes through another node", async (open) => {
  const table = simulate("--model random --degree 2.5 -p 100 -n 1000");
  const page = await open(run("network", table, "--hidden", "0", ...BRIEFLY));
  const { nodes, links } = await readGraph(panelsOf(page));
  const radius = await panelsOf(page)
    .locator(".nodes circle")
    .evaluateAll((all) => Math.max(...all.map((one) => one.r.baseVal.value)));
  assert.ok(links.length > 100);
  for (const { ends } of links) {
    const [[ax, ay], [bx, by]] = ends.map((end) => end.split(",").map(Number));
    for (const node of nodes.filter((one) => !ends.includes(one))) {
      const [x, y] = node.split(",").map(Number);
      const between = (x - ax) * (x - bx) + (y - ay) * (y - by) < 0;
      const away =
        Math.abs((x - ax) * (by - ay) - (y - ay) * (bx - ax)) / Math.hypot(bx - ax, by - ay);
      assert.ok(!between || away > radius, `${ends} passes through ${node}`);
    }
  }
});

test(
  "in print, long names make no table wider than the paper",
  async (open) => {
    const page = await open(longNames(), { width: 680 });
    await page.emulateMedia({ media: "print" });
    const widths = await page
      .locator("table")
      .evaluateAll((all) => all.map((one) => one.offsetWidth));
    await page.emulateMedia({ media: null });
    assert.ok(Math.max(...widths) <= 680, String(widths));
  },
  ["Chromium"],
);

test("on a phone the panels stack, text can be read, and a tap gives a tooltip", async (open) => {
  for (const result of [longNames(), wine()]) {
    const page = await open(result, { width: 390 });
    const lefts = await page
      .locator(".graph svg > rect")
      .evaluateAll((all) => all.map((one) => Math.round(one.getBoundingClientRect().left)));
    assert.ok(lefts.length > 3);
    assert.equal(new Set(lefts).size, 1);
    assert.deepEqual(await illegible(page), []);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390);

    await tap(page, ...(await placeOf(panelsOf(page).first(), 2)));
    await page.locator("#tip").waitFor();
    assert.equal((await readTip(page))[0], result.csv("nodes")[2].name);
    const { x, width } = await page.locator("#tip").boundingBox();
    assert.ok(x >= 0 && x + width <= 390);
    await tap(page, 4, 400);
    await page.locator("#tip").waitFor({ state: "hidden" });
  }
});

test("figures are drawn again when the window narrows", async (open) => {
  const page = await open(wine());
  await page.setViewportSize({ width: 500, height: 800 });
  await page.waitForFunction(() =>
    [...document.querySelectorAll("figure > svg")].every((svg) => svg.viewBox.baseVal.width < 500),
  );
  await nextFrame(page);
  assert.deepEqual(await illegible(page), []);
});

test("long names get labels that differ, and stay whole where there is room", async (open) => {
  const numberIn = (label) => label.match(/\d+/)?.[0];
  for (const width of [390, 1280]) {
    const page = await open(longNames(), { width });
    for (const panel of await page.locator(".graph").all()) {
      const numbers = (await panel.locator(".labels text").allTextContents()).map(numberIn);
      assert.ok(numbers.length > 0 && numbers.every(Boolean));
      assert.equal(new Set(numbers).size, numbers.length);
    }
    for (const name of ["network", "strength", "traces"]) {
      const titles = await page.locator(`#figure-${name} [font-weight=bold]`).allTextContents();
      assert.deepEqual(titles.slice(0, 2).map(numberIn), ["1", "2"]);
    }
    const keys = await page.locator(".legend text", { hasText: "stronger in" }).allTextContents();
    assert.deepEqual(keys.map(numberIn).sort(), ["1", "2"]);
    for (const name of width > 390 ? ["pcor", "strength"] : ["pcor"]) {
      const { texts } = await saveSvg(page.locator(`#figure-${name}`));
      for (let number = 1; number <= 25; number++) assert.ok(texts.includes(longName(number)));
    }
  }
});

test("names that differ in several places, or only in length, still get labels that differ", async (open) => {
  const names = ["before", "after"].flatMap((time) =>
    ["left", "right"].flatMap((side) =>
      ["", "x", "xx", "xxx"].map(
        (end) => `${time}_treatment_mean_thickness_of_the_${side}_anterior_cingulate_cortex${end}`,
      ),
    ),
  );
  const table = rewrite(simulate("--model ar1 -p 16 -n 300"), "alike.csv", (cell, row, column) =>
    row === 0 ? names[column] : cell,
  );
  const page = await open(run("blocks", table), { width: 390 });
  for (const place of [".labels text", "#figure-strength text[text-anchor=end]"]) {
    const labels = await page.locator(place).allTextContents();
    assert.ok(labels.length >= 12);
    assert.equal(new Set(labels).size, labels.length);
  }
});

test("a saved figure has all names or a notice, and a key for the blocks", async (open) => {
  for (const p of [120, 240]) {
    const page = await open(large(p));
    const [network, matrix] = [
      await saveSvg(page.locator("#figure-network")),
      await saveSvg(page.locator("#figure-pcor")),
    ];
    const named = ({ texts }) => new Set(texts.filter((text) => /^V\d+$/.test(text))).size;
    assert.equal(
      network.texts.includes(`${named(network)} of ${p} names shown`),
      named(network) < p,
    );
    assert.equal(named(matrix), p === 120 ? p : 0);
    assert.equal(
      matrix.texts.some((text) => text.includes("not named")),
      p === 240,
    );
    for (const { texts } of [network, matrix])
      assert.ok(texts.some((text) => /^(block|module) 6$/.test(text)));
  }
});

test("a saved figure is named for its group", async (open) => {
  const page = await open(wine());
  for (const [name, menu] of [
    ["network", "Show"],
    ["pcor", "Group"],
    ["fit", "Group"],
  ]) {
    const figure = page.locator(`#figure-${name}`);
    await figure.getByLabel(menu).selectOption("Barbera");
    assert.equal((await saveSvg(figure)).name, `${name}-Barbera.svg`);
  }
  const figure = (await open(longNames())).locator("#figure-pcor");
  const first = await saveSvg(figure);
  await figure.getByLabel("Group").selectOption(longGroup(2));
  assert.notEqual((await saveSvg(figure)).name, first.name);
});

test(
  "the button downloads the file",
  async (open) => {
    const page = await open(wine());
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save SVG" }).first().click(),
    ]);
    assert.equal(download.suggestedFilename(), "network.svg");
    assert.match(readFileSync(await download.path(), "utf8"), /^<svg .*Barolo/);
  },
  ["Chromium"],
);
