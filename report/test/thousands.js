// What the page shows of thousands of variables.
import assert from "node:assert/strict";
import { panelsOf, placeOf, readGraph, readTable, saveSvg, sectionsOf } from "./read.js";
import { BRIEFLY, edited, rewrite, run, simulate, test, testWords } from "./support.js";

const chain = () => run("network", simulate("--model chain -p 8 -n 800"), ...BRIEFLY);

/** A chain of 20,000 variables in modules of 100, but for the last, as io/report/data.c packs it. */
function widen(data) {
  const p = 20000;
  const all = Array.from({ length: p }, (_, index) => index);
  const from = all.slice(0, -2);
  const strength = all.map((index) => (index === 12345 ? 2 : 0.5));
  for (const name of Object.keys(data.tables)) data.tables[name] = { total: 0, columns: {} };
  delete data.evidence;
  Object.assign(data.summary, { p, wide: true, edges: p - 2 });
  data.texts = all.map((index) => `gene${index}`);
  const module = all.map((index) => 1 + Math.floor(index / 100));
  data.tables.nodes = { total: p, columns: { name: { codes: all }, strength, module } };
  data.tables.central = { total: p, columns: { name: { codes: [12345] }, predictability: [0.9] } };
  const [source, target] = [from, all.slice(1, -1)].map((codes) => ({ codes }));
  data.tables.edges = { total: p - 2, columns: { source, target, pcor: from.map(() => 0.3) } };
}

test("20,000 variables open on the modules and on one neighbourhood", async (open) => {
  const page = await open(edited(chain(), widen));
  const named = async () => (await panelsOf(page).locator(".labels text").allTextContents()).sort();
  const around = (centre) => [-2, -1, 0, 1, 2].map((step) => `gene${centre + step}`);
  assert.ok((await page.locator("main *").count()) < 2000);
  assert.ok(!(await sectionsOf(page)).includes("Fit"));
  assert.deepEqual(await named(), around(12345));
  assert.equal((await readGraph(panelsOf(page))).links.length, 4);
  await page.getByLabel("Find a variable").fill("gene777");
  assert.deepEqual(await named(), around(777));
  await page.mouse.click(...(await placeOf(panelsOf(page), 1)));
  const moved = Number((await page.locator("#figure-network h3").textContent()).match(/\d+/)[0]);
  assert.equal(Math.abs(moved - 777), 1);
  assert.deepEqual(await named(), around(moved));
  for (const absent of ["gene77x", "ene777"]) {
    await page.getByLabel("Find a variable").fill(absent);
    assert.equal(await panelsOf(page).count(), 0);
    assert.match(await page.locator("#figure-network svg").textContent(), /was not found/);
  }
  await page.getByLabel("Find a variable").press("Enter");
  assert.deepEqual(await named(), around(777));
  await page.getByLabel("Find a variable").fill("gene19999");
  assert.deepEqual(await named(), ["gene19999"]);
  await page.locator(".modules circle").nth(2).click();
  assert.deepEqual(await named(), around(200));
  const { texts } = await saveSvg(page.locator("#figure-modules"));
  assert.ok(texts.includes("The 38 largest of 200 modules") && texts.includes("3: gene200"));
});

testWords(
  "a wide result names its own methods, and its blocks are connected parts",
  async (open) => {
    const table = simulate("--model chain -p 610 -n 100");
    const page = await open(run("analyze", table, ...BRIEFLY));
    const prose = await page.locator(".prose").textContent();
    assert.match(prose, /screened.*pseudo-likelihood/);
    assert.match(prose, /connected part/);
    assert.doesNotMatch(prose, /Gibbs|partitions|independent blocks|estimate of/);
  },
);

/** Two groups of 1,600 variables. Most have no edge, and hundreds are skewed. */
function genes() {
  const table = rewrite(
    simulate(
      "--model chain -p 1600 --singles 1500 --blocks 10 -n 100 --groups 2 --flipped 3 --strength 0.45",
    ),
    "genes.csv",
    (cell, row, column) => (row > 0 && column > 1300 && column < 1600 ? Math.exp(cell) : cell),
  );
  return run("analyze", table, "--group", "group", "--shuffles", "19", "--hidden", "0", ...BRIEFLY);
}

testWords(
  "a comparison of thousands opens on its differences, and says what is cut",
  async (open) => {
    const result = genes();
    const page = await open(result);
    const { differing_edges: differing } = result.summary;
    assert.equal(
      await page.locator("#network figure").first().getAttribute("id"),
      "figure-network",
    );
    const { title, links } = await readGraph(panelsOf(page).last());
    assert.ok(differing > 0 && links.length === differing);
    assert.match(title, RegExp(`^Differences: ${differing} edge`));
    const tests = await readTable(page, "variable-tests");
    assert.ok(
      tests
        .slice(0, 2 * differing)
        .some((row) => row["Test of"] === result.csv("differences")[0].source),
    );
    assert.match(
      await page.locator("#differences").textContent(),
      /clearest of [\d,]+ tests.*of 1,600 rows/,
    );

    const alone = result.csv("nodes").find((node) => node.degree === "0");
    await page.getByLabel("Find a variable").fill(alone.name);
    assert.match((await readGraph(panelsOf(page).last())).title, RegExp(`0 of ${differing} edge`));
  },
);

testWords(
  "thousands of variables have short findings, and single variables are no modules",
  async (open) => {
    const result = genes();
    const page = await open(result);
    assert.match(result.summary.notes.join(), /and \d{3} more, listed in columns\.csv/);
    assert.ok((await page.locator("#findings").textContent()).length < 3000);
    const linked = result.csv("nodes").filter((node) => node.degree > 0);
    const modules = new Set(linked.map((node) => node.module)).size;
    assert.deepEqual(await page.locator("#headline-modules dd").allTextContents(), [
      String(modules),
      `and ${(1600 - linked.length).toLocaleString("en-US")} single variables`,
    ]);
    assert.match(result.summary.findings.join(), RegExp(`into ${modules} modules`));
  },
);
