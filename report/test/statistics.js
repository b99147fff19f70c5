// What the page says beyond the edges, and what it shows of thousands of variables.
import assert from "node:assert/strict";
import { assertShows, panelsOf, readGraph, readTable, saveSvg, sectionsOf } from "./read.js";
import { BRIEFLY, edited, rewrite, run, simulate, test, wine } from "./support.js";

const chain = () => run("network", simulate("--model chain -p 8 -n 800"), ...BRIEFLY);

/** A table on the page has as many rows as the file, and the figures of its first ones. */
async function assertLists(page, name, written, keys, figures) {
  const shown = await readTable(page, name);
  assert.ok(written.length > 0);
  assert.equal(shown.length, written.length);
  for (const row of written.slice(0, 40)) {
    const match = shown.find((one) =>
      Object.entries(keys(row)).every(([at, is]) => one[at] === is),
    );
    for (const [heading, column] of Object.entries(figures)) {
      assertShows(match[heading], row[column]);
    }
  }
}

test("each centrality has its figure, and variables and edges are compared", async (open) => {
  const result = chain();
  const page = await open(result);
  const figures = { "Expected influence": "expected_influence", Predictability: "predictability" };
  await assertLists(page, "nodes", result.csv("nodes"), (row) => ({ Variable: row.name }), figures);
  await assertLists(
    page,
    "more-central",
    result.csv("more-central"),
    (row) => ({ Variable: row.variable, Against: row.other }),
    { Strength: "strength", ...figures },
  );
  await assertLists(
    page,
    "larger-edges",
    result.csv("larger-edges"),
    (row) => ({
      Edge: `${row.source} — ${row.target}`,
      Against: `${row.other_source} — ${row.other_target}`,
    }),
    { Probability: "probability" },
  );
  const figure = page.locator("#figure-strength");
  await figure.getByLabel("Measure").selectOption("Predictability");
  const ranked = result.csv("nodes").sort((a, b) => a.predictability - b.predictability);
  const names = await figure.locator("text[text-anchor=end]").allTextContents();
  assert.equal(names.at(-1), ranked[0].name);
  assert.match(await figure.locator("figcaption").textContent(), /^Predictability.*95%/);
});

test("absent pairs are told from undecided ones", async (open) => {
  const result = chain();
  let page = await open(result);
  const { absent, undecided, edges } = result.summary;
  assert.ok(absent > 0);
  assertShows(await page.locator("#headline-absent dd").textContent(), absent);
  const paths = await page
    .locator("#figure-evidence .cells path")
    .evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  const widths = [...paths.join("").matchAll(/h(\d+)/g)].map(([, width]) => Number(width));
  assert.equal(
    widths.reduce((sum, width) => sum + width),
    2 * (edges + undecided),
  );

  page = await open(wine());
  assert.match(await page.locator("#absence .remark").first().textContent(), /none is absent/);
  const doubtful = wine()
    .csv("pairs")
    .filter((row) => row.evidence === "undecided");
  await assertLists(
    page,
    "undecided",
    doubtful,
    (row) => ({ Variable: row.source, With: row.target, Group: row.group }),
    { "Posterior mean": "pcor", "Probability of sign": "probability" },
  );
});

test("a comparison shows its tests and every contrast", async (open) => {
  const page = await open(wine());
  const tests = wine().csv("tests");
  const figures = { "p-value": "p_value", "q-value": "q_value" };
  const variables = tests.filter((row) => row.level === "variable");
  await assertLists(page, "variable-tests", variables, (row) => ({ "Test of": row.name }), figures);
  const [structure] = await readTable(page, "tests");
  assert.equal(structure["Test of"], "structure of the network");
  assertShows(structure["p-value"], wine().summary.p_value);
  await assertLists(
    page,
    "contrasts",
    wine().csv("contrasts"),
    (row) => ({
      Variable: row.source,
      With: row.target,
      "Group A": row.group_a,
      "Group B": row.group_b,
    }),
    { "In A": "pcor_a", "q-value": "q_value" },
  );
});

test("hidden factors, row weights and kinds of variables are shown and accounted for", async (open) => {
  const table = rewrite(simulate("--model chain -p 12 -n 200"), "items.csv", (cell, row, column) =>
    row > 0 && column < 2 ? Math.max(1, Math.min(4, Math.ceil(Number(cell)) + 2)) : cell,
  );
  const options = ["--hidden", "2", "--tails", "heavy", "--ordinal", "V1,V2"];
  const result = run("network", table, ...options, ...BRIEFLY);
  const page = await open(result);
  assert.match(await page.locator("header p").textContent(), /2 ordinal, 10 continuous/);
  const nodes = await readTable(page, "nodes");
  assert.equal(nodes.find((row) => row.Variable === "V1").Kind, "ordinal");
  assert.equal((await readTable(page, "factors")).length, 2);
  const [edge] = await readTable(page, "edges");
  const [written] = result.csv("edges").sort((a, b) => Math.abs(b.pcor) - Math.abs(a.pcor));
  const number = (text) => Number(text.replace("−", "-"));
  assert.ok(Math.abs(number(edge["Observed partial"]) - written.observed_pcor) < 0.001);
  assert.ok(Math.abs(number(edge.Correlation) - written.correlation) < 0.001);
  const label = { label: "batch", label_share: 0.25 };
  const labelled = edited(result, ({ summary }) => Object.assign(summary.factors[0], label));
  const [factor] = await readTable(await open(labelled), "factors");
  assert.equal(factor["Closest label"], "batch");
  assert.equal(factor["Share that the label explains"], "25.0%");
  await open(result);
  const figure = page.locator("#figure-hidden");
  await figure.getByLabel("Factor", { exact: true }).selectOption("Tie to factor 2");
  const ties = result.csv("hidden").filter((row) => row.factor === "2");
  const [closest] = ties.sort((a, b) => Math.abs(b.tie) - Math.abs(a.tie));
  const first = await figure.locator("text[text-anchor=end]").first().textContent();
  assert.equal(first, closest.variable);
  assert.match(
    await page.locator(".prose").textContent(),
    /cut at thresholds.*Student.*Wishart misfit.*stood out.*given 2 hidden factors/,
  );
});

test("Methods tells of subjects", async (open) => {
  const table = rewrite(simulate("--model chain -p 6 -n 120"), "visits.csv", (cell, row, column) =>
    column > 0 ? cell : row > 0 ? `person ${Math.ceil(row / 3)}` : "who",
  );
  const page = await open(run("network", table, "--subject", "who", ...BRIEFLY));
  assert.match(await page.locator(".prose").textContent(), /40 subjects.*within subjects/);
});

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
  await page.getByLabel("Find a variable").fill("gene19999");
  assert.deepEqual(await named(), ["gene19999"]);
  await page.locator(".modules circle").nth(2).click();
  assert.deepEqual(await named(), around(200));
  const { texts } = await saveSvg(page.locator("#figure-modules"));
  assert.ok(texts.includes("The 38 largest of 200 modules"));
});

test("a wide result names its own methods, and its blocks are connected parts", async (open) => {
  const table = simulate("--model chain -p 610 -n 100");
  const page = await open(run("analyze", table, ...BRIEFLY));
  const prose = await page.locator(".prose").textContent();
  assert.match(prose, /screened.*pseudo-likelihood/);
  assert.match(prose, /connected part/);
  assert.doesNotMatch(prose, /Gibbs|partitions|independent blocks|estimate of/);
});
