// What the page says beyond the edges.
import assert from "node:assert/strict";
import { groups, sort } from "d3-array";
import { assertShows, panelsOf, readGraph, readTable, saveSvg } from "./read.js";
import { BRIEFLY, edited, rewrite, run, simulate, test, testWords, wine } from "./support.js";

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

testWords("Methods tells of subjects", async (open) => {
  const table = rewrite(simulate("--model chain -p 6 -n 120"), "visits.csv", (cell, row, column) =>
    column > 0 ? cell : row > 0 ? `person ${Math.ceil(row / 3)}` : "who",
  );
  const page = await open(run("network", table, "--subject", "who", ...BRIEFLY));
  assert.match(await page.locator(".prose").textContent(), /40 subjects.*within subjects/);
});

testWords(
  "a factor's scores are set against its closest label, but never show a dropped column",
  async (open) => {
    const table = rewrite(
      simulate("--model noise -p 25 -n 120"),
      "batches.csv",
      (cell, row, column) => {
        if (column === 0) return row === 0 ? "batch" : ["Monday", "Friday"][row % 2];
        return row === 0 ? cell : Number(cell) + (row % 2) * (column <= 16 ? 3 : -3);
      },
    );
    const result = run("network", table, ...BRIEFLY);
    let page = await open(result);
    const [factor] = await readTable(page, "factors");
    assert.equal(factor["Closest label"], "batch");
    assert.deepEqual([factor["Variables it raises"], factor["Variables it lowers"]].sort(), [
      "16",
      "8",
    ]);
    const scores = result.csv("hidden-scores");
    const levels = result.csv("hidden-labels").filter((row) => row.factor === "1");
    assert.deepEqual(
      levels.map((row) => row.level),
      ["Friday", "Monday"],
    );
    levels.forEach(({ median }, index) => {
      const own = scores
        .filter(({ row }) => row % 2 !== index)
        .map((row) => Number(row.factor_1))
        .sort((a, b) => a - b);
      assert.ok(Math.abs(median - (own[29] + own[30]) / 2) < 1e-9);
    });
    const { texts } = await saveSvg(page.locator("#figure-scores"));
    assert.deepEqual(texts.slice(0, 2), ["Friday (n = 60)", "Monday (n = 60)"]);

    page = await open(run("network", table, "--drop", "batch", ...BRIEFLY));
    assert.equal(await page.locator("#figure-scores .box").count(), 2);
    assert.doesNotMatch(await page.content(), /Monday/);
  },
);

testWords(
  "a difference says which group has the stronger edge, whatever its sign",
  async (open) => {
    const table = simulate("--model chain -p 8 -n 400 --groups 2 --removed 2");
    const compared = run("compare", table, "--group", "group", "--shuffles", "0", ...BRIEFLY);
    for (const [a, b, side] of [
      [0.01, -0.45, "g2"],
      [-0.45, -0.2, "g1"],
      [0.3, -0.45, "opposite signs"],
    ]) {
      const page = await open(
        edited(compared, ({ tables: { differences } }) => {
          differences.columns.pcor_a.fill(a);
          differences.columns.pcor_b.fill(b);
        }),
      );
      assert.equal((await readTable(page, "differences"))[0]["Stronger in"], side);
      const key = page.locator("#figure-network .legend g", { hasText: side }).locator("line");
      assert.equal(
        (await readGraph(panelsOf(page).last())).links[0].color,
        await key.getAttribute("stroke"),
      );
    }
  },
);

testWords("blocks are outlined and listed, also where modules are finer", async (open) => {
  const table = simulate("--model chain --blocks 2 -p 40 -n 400");
  for (const options of [[], ["--blocks", "3"]]) {
    const result = run("analyze", table, ...options, ...BRIEFLY);
    const page = await open(result);
    const blocks = sort(
      groups(result.csv("nodes"), (node) => node.block),
      ([block]) => block,
    ).map(([, nodes]) => nodes);
    assert.ok(
      blocks.length > 1 &&
        new Set(result.csv("nodes").map((node) => node.module)).size > blocks.length,
    );
    assert.deepEqual(
      (await readTable(page, "blocks")).map((row) => row.Variables),
      blocks.map((nodes) => nodes.map((node) => node.name).join("; ")),
    );
    const sides = await page
      .locator("#figure-pcor .block")
      .evaluateAll((all) => all.map((one) => one.width.baseVal.value));
    assert.deepEqual(
      sides.map((side) => Math.round((side / sides[0]) * blocks[0].length)),
      blocks.map((nodes) => nodes.length),
    );
  }
});
