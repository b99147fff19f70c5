// The page shows the numbers of the result files.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import {
  assertShows,
  nextFrame,
  numbersIn,
  panelsOf,
  placeOf,
  readGraph,
  readTable,
  readTip,
  saveSvg,
  sectionsOf,
} from "./read.js";
import {
  AS_MODE,
  BRIEFLY,
  WINE,
  edited,
  inOtherFont,
  rewrite,
  run,
  simulate,
  single as runSingle,
  test,
  wine as runWine,
} from "./support.js";

const [wine, single] = [runWine(), runSingle()];

/** The edges that a panel draws, each as its variables' names and its sign. */
function drawnEdges({ nodes, links }, names) {
  const nameAt = (end) => names[nodes.indexOf(end)];
  const signs = { "#0072b2": 1, "#d55e00": -1 };
  return links.map(({ ends, color }) => [ends.map(nameAt).sort(), signs[color]].join()).sort();
}

const listedEdges = (rows) =>
  rows.map((row) => [[row.source, row.target].sort(), Math.sign(row.pcor)].join()).sort();

test("the findings come first, and are the summary's", async (open) => {
  const page = await open(wine);
  assert.equal((await sectionsOf(page))[0], "Findings");
  assert.deepEqual(await page.locator(".findings li").allTextContents(), wine.summary.findings);
  assert.deepEqual(await page.locator(".notes li").allTextContents(), wine.summary.notes);
  for (const key of ["pairs", "blocks", "differing_edges", "p_value"]) {
    assertShows(await page.locator(`#headline-${key} dd`).textContent(), wine.summary[key]);
  }
  const [diagnostics] = await readTable(page, "diagnostics");
  assertShows(diagnostics["Largest R-hat"], wine.summary.diagnostics.rhat);
});

test("the tables hold the numbers of the CSV files", async (open) => {
  const page = await open(wine);
  const compare = async (name, keys, columns) => {
    const [shown, written] = [await readTable(page, name), wine.csv(name)];
    assert.ok(written.length > 0);
    assert.equal(shown.length, written.length);
    for (const row of written) {
      const match = shown.find((one) =>
        Object.keys(keys).every((key) => one[key] === row[keys[key]]),
      );
      for (const [heading, fields] of Object.entries(columns)) {
        assertShows(match[heading], ...fields.split(" ").map((field) => row[field]));
      }
    }
  };
  const pair = { Variable: "source", With: "target" };
  await compare(
    "edges",
    { ...pair, Group: "group", "Between groups": "status" },
    {
      "Partial correlation": "pcor",
      "95% interval": "lower upper",
      "Probability of sign": "probability",
    },
  );
  await compare(
    "differences",
    { ...pair, "Group A": "group_a", "Group B": "group_b" },
    {
      "In A": "pcor_a",
      "In B": "pcor_b",
      "95% interval of the difference": "lower upper",
      Probability: "probability",
      "q-value": "q_value",
    },
  );
  await compare(
    "nodes",
    { Variable: "name" },
    {
      Block: "block",
      "Edges in any group": "degree",
      "Mean strength": "strength",
    },
  );
});

test("each group's edges are drawn with their signs, on one layout that never changes", async (open) => {
  const read = async () => Promise.all((await panelsOf(await open(wine)).all()).map(readGraph));
  const panels = await read();
  const names = wine.csv("nodes").map((node) => node.name);
  assert.equal(panels.length, wine.summary.groups.length + 1);
  wine.summary.groups.forEach((group, index) => {
    const edges = wine.csv("edges").filter((edge) => edge.group === group);
    assert.deepEqual(drawnEdges(panels[index], names), listedEdges(edges));
    assert.deepEqual(panels[index].nodes, panels.at(-1).nodes);
  });
  const differing = new Set(wine.csv("differences").map((row) => `${row.source} ${row.target}`));
  assert.equal(panels.at(-1).links.length, differing.size);
  assert.deepEqual(await read(), panels);
});

test("pointing at an edge gives its interval", async (open) => {
  const page = await open(single);
  const panel = panelsOf(page);
  const names = single.csv("nodes").map((node) => node.name);
  const edge = single.csv("edges").sort((a, b) => b.weight - a.weight)[0];
  await page.mouse.move(
    ...(await placeOf(panel, names.indexOf(edge.source), names.indexOf(edge.target))),
  );
  const [pair, estimate, interval] = await readTip(page);
  assert.equal(pair, `${edge.source} — ${edge.target}`);
  assertShows(estimate, edge.pcor);
  assertShows(interval, 95, edge.lower, edge.upper);
});

test("edges can carry their partial correlations", async (open) => {
  const page = await open(single);
  const values = panelsOf(page).locator(".values text");
  assert.equal(await values.count(), 0);
  await page.getByLabel("Values").check();
  const left = single.csv("edges").map((edge) => Number(edge.pcor));
  const all = left.length;
  for (const [shown] of (await values.allTextContents()).map(numbersIn)) {
    const at = left.findIndex((pcor) => Math.abs(pcor - shown) < 0.0056);
    assert.ok(at >= 0, `no edge has ${shown}`);
    left.splice(at, 1);
  }
  assert.ok(left.length < all / 4);
  const notice = await panelsOf(page).locator(".notice").textContent();
  assert.equal(notice.includes(`${all - left.length} of ${all} values`), left.length > 0);
});

test("groups with no difference are one network, at their mean", async (open) => {
  const result = edited(wine, ({ summary, tables }) => {
    Object.assign(summary, { differences: 0, differing_edges: 0 });
    tables.differences = { total: 0, columns: {} };
  });
  const page = await open(result);
  const names = wine.csv("nodes").map((node) => node.name);
  const means = wine.csv("edges").map(({ source, target }, _, edges) => {
    const same = edges.filter((edge) => edge.source === source && edge.target === target);
    const pcor = same.reduce((sum, edge) => sum + Number(edge.pcor), 0) / same.length;
    return { source, target, pcor };
  });
  assert.equal(await panelsOf(page).count(), 1);
  assert.deepEqual(drawnEdges(await readGraph(panelsOf(page)), names), [
    ...new Set(listedEdges(means)),
  ]);
  await page.getByLabel("Values").check();
  const [first] = numbersIn(await panelsOf(page).locator(".values text").first().textContent());
  assert.ok(
    Math.abs(Math.abs(first) - Math.max(...means.map((edge) => Math.abs(edge.pcor)))) < 0.0056,
  );
  assert.equal(await page.locator("#figure-pcor select").count(), 0);
  assert.equal(await page.locator("#figure-strength text", { hasText: /^Strength$/ }).count(), 1);
});

test("node strengths have their intervals", async (open) => {
  const shown = await readTable(await open(single), "nodes");
  for (const node of single.csv("nodes")) {
    const row = shown.find((one) => one.Variable === node.name);
    assertShows(row["95% interval"], node.strength_lower, node.strength_upper);
  }
});

test("search, zoom and the choice of panel work", async (open) => {
  const page = await open(wine);
  const panels = panelsOf(page);
  await page.getByLabel("Find a variable").fill("PHENOLS");
  assert.equal(await panels.first().locator(".found").count(), 2);
  await page.getByLabel("Find a variable").fill("");
  assert.equal(await panels.locator(".found").count(), 0);

  const nodesIn = async (panel) => (await nextFrame(page), await readGraph(panel)).nodes;
  const before = await nodesIn(panels.first());
  await page.getByLabel("Zoom in").click();
  const zoomed = await nodesIn(panels.first());
  assert.notDeepEqual(zoomed, before);
  assert.deepEqual(await nodesIn(panels.last()), zoomed);
  await panels.last().hover();
  await page.mouse.down();
  await panels.last().hover({ position: { x: 200, y: 200 } });
  await page.mouse.up();
  assert.notDeepEqual(await nodesIn(panels.first()), zoomed);
  await page.getByRole("button", { name: "Reset" }).click();
  assert.deepEqual(await nodesIn(panels.first()), before);

  await page.getByLabel("Show").selectOption("Barbera");
  assert.match((await readGraph(panels)).title, /^Barbera/);
  await page.locator("#figure-network").getByLabel("Edges").selectOption("Sure");
  const sure = wine
    .csv("edges")
    .filter((edge) => edge.group === "Barbera" && edge.probability >= 0.8995);
  assert.equal((await readGraph(panels)).links.length, sure.length);
});

test("the slider walks along each rule's path and redraws the network", async (open) => {
  const page = await open(single);
  const [figure, panel] = [page.locator("#figure-fit"), panelsOf(page, "fit")];
  const names = single.csv("nodes").map((node) => node.name);
  for (const rule of ["credible", "pcor", "ratio", "lasso"]) {
    const steps = single
      .csv("path")
      .filter((row) => row.rule === rule)
      .sort((a, b) => a.edges - b.edges);
    await figure.getByLabel("Rule", { exact: true }).selectOption(rule);
    for (const step of [0, steps.length >> 1, steps.length - 1]) {
      await figure.getByRole("slider").fill(String(step));
      const { title, links } = await readGraph(panel);
      assert.equal(links.length, Number(steps[step].edges));
      assert.equal(title.includes("outside"), steps[step].inside === "false");
    }
  }
  await figure.getByRole("button", { name: "Back to chosen" }).click();
  assert.deepEqual(drawnEdges(await readGraph(panel), names), listedEdges(single.csv("edges")));
});

test("doubtful edges stay pale along the slider", async (open) => {
  const result = edited(single, ({ tables: { edges } }) => {
    edges.columns.probability = edges.columns.probability.map((_, row) => (row % 2 ? 0.6 : 0.99));
  });
  const page = await open(result);
  const solid = async () => {
    const { links } = await readGraph(panelsOf(page, "fit"));
    return links
      .filter((link) => link.opacity > 0.25)
      .map((link) => link.ends.sort().join())
      .sort();
  };
  const before = await solid();
  assert.equal(before.length, Math.ceil(single.summary.edges / 2));
  await page.getByRole("slider").press("End");
  assert.ok((await readGraph(panelsOf(page, "fit"))).links.length > single.summary.edges);
  const after = await solid();
  assert.ok(after.length > 0 && after.every((link) => before.includes(link)));
});

test("tables sort and filter", async (open) => {
  const page = await open(wine);
  const table = page.locator("#table-edges");
  for (const direction of [-1, 1]) {
    await table.getByRole("button", { name: "Partial correlation" }).click();
    const values = (await readTable(page, "edges")).map(
      (row) => numbersIn(row["Partial correlation"])[0],
    );
    assert.deepEqual(
      values,
      values.toSorted((a, b) => direction * (a - b)),
    );
  }
  await table.getByLabel("Filter").fill("proline");
  const expected = wine
    .csv("edges")
    .filter((edge) => [edge.source, edge.target].includes("proline"));
  assert.equal((await readTable(page, "edges")).length, expected.length);
});

test("blocks have the paper's plots, and every figure saves as SVG", async (open) => {
  const result = run("analyze", simulate("--model fiedler -p 6 -n 250"), "--path", ...BRIEFLY);
  const page = await open(result);
  const fills = await panelsOf(page)
    .locator(".nodes circle")
    .evaluateAll((nodes) => nodes.map((node) => node.getAttribute("fill")));
  const blocks = result.csv("nodes").map((node) => node.block);
  const firstAlike = (items) => items.map((item) => items.indexOf(item));
  assert.ok(result.summary.blocks > 1);
  assert.deepEqual(firstAlike(fills), firstAlike(blocks));
  const figures = await page.locator("figure").all();
  const ids = await Promise.all(figures.map((figure) => figure.getAttribute("id")));
  for (const name of [
    "network",
    "fit",
    "pcor",
    "comembership",
    "spectrum",
    "delta",
    "strength",
    "traces",
  ]) {
    assert.ok(ids.includes(`figure-${name}`), name);
  }
  for (const figure of figures) {
    const texts = (await saveSvg(figure)).texts;
    assert.deepEqual(texts, await figure.locator("text").allTextContents());
  }
});

test("the matrix has a cell on each side of the diagonal for each edge", async (open) => {
  const result = run("blocks", simulate("--model dense --blocks 3 -p 12 -n 250"));
  const page = await open(result);
  const paths = await page
    .locator("#figure-pcor .cells path")
    .evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  const cells = [...paths.join("").matchAll(/h(\d+)/g)].reduce(
    (sum, [, width]) => sum + Number(width),
    0,
  );
  assert.equal(cells, 2 * result.summary.edges);
  assert.match(await page.locator(".prose").textContent(), /Fiedler prior \(Arbel/);
});

test("names that look like markup stay text", async (open) => {
  const names = [
    "</script>",
    "<!--<script>",
    "<b>bold</b>",
    "<img src=x>",
    "a&amp;b",
    "__proto__",
    "β\u0001",
  ];
  const table = rewrite(WINE, "markup.csv", (cell, row, column) =>
    row === 0 && cell !== "cultivar"
      ? (names[column - 1] ?? cell)
      : cell.replace("Barolo", "<i>Barolo"),
  );
  const result = run("network", table, "--group", "cultivar", ...BRIEFLY);
  const page = await open(result);
  assert.equal(await page.locator("b, i, img").count(), 0);
  const shown = (await readTable(page, "nodes")).map((row) => row.Variable);
  const saved = (await saveSvg(page.locator("#figure-strength"))).texts;
  for (const name of names.slice(0, -1))
    assert.ok(shown.includes(name) && saved.includes(name), name);
  assert.ok(saved.includes("<i>Barolo"));
});

test("groups with codes for labels are titled by their column", async (open) => {
  const table = rewrite(WINE, "coded.csv", (cell) =>
    cell.replace(/Barolo|Barbera|Grignolino/, (name) => name.length),
  );
  const page = await open(run("network", table, "--group", "cultivar", ...BRIEFLY));
  const { title, links } = await readGraph(panelsOf(page).first());
  assert.ok(links.length > 0);
  assert.equal(title, `cultivar 6: ${links.length} edges, n = 59`);
});

test("a moderator's changes are named by its two values", async (open) => {
  const options = ["--moderator", "proline", "--alpha", "1", "--fdr", "1", "--shuffles", "19"];
  const result = run("compare", WINE, ...options, ...BRIEFLY);
  const page = await open(result);
  const changes = result.csv("differences");
  const shown = await readTable(page, "differences");
  assert.ok(shown.length > 0);
  for (const row of shown) {
    const own = changes.find((one) => one.source === row.Variable && one.target === row.With);
    assertShows(row[`At ${own.group_a}`], own.pcor_a);
  }
  assert.match(await page.locator("main").textContent(), /A change along proline was measured/);
});

test("an empty network says so, and draws nothing that needs edges", async (open) => {
  const result = run("analyze", simulate("--model noise -p 8 -n 400"), "--select", "sparsest");
  assert.equal(result.summary.edges, 0);
  const page = await open(result);
  assert.match(await page.locator("#figure-network figcaption").textContent(), /^No edge/);
  assert.equal((await readGraph(panelsOf(page))).nodes.length, 8);
  assert.ok(!(await sectionsOf(page)).includes("Edges"));
});

test("at 1,000 variables the document stays small, and any variable can be found", async (open) => {
  const result = run("blocks", simulate("--model ar1 --blocks 40 -p 1000 -n 200"), ...AS_MODE);
  const page = await open(result);
  assert.ok(result.summary.edges > 10000);
  assert.ok((await page.locator("main *").count()) < 5000);
  await page.getByLabel("Find a variable").fill("V777");
  assert.ok((await panelsOf(page).locator(".labels text").allTextContents()).includes("V777"));
});

test("at 174 variables the page is under 2 MB, and no two names overlap in any font", async (open) => {
  const table = simulate("--model ar1 --blocks 6 -p 174 -n 49");
  const result = run(
    "network",
    table,
    "--prior",
    "adaptive",
    "--select",
    "supported",
    "--chains",
    "2",
    "--warmup",
    "20",
    "--draws",
    "40",
  );
  assert.ok(statSync(result.path("report.html")).size < 2e6);
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
  for (const report of [result, inOtherFont(result)]) {
    const boxes = await panelsOf(await open(report))
      .locator(".labels text")
      .evaluateAll((labels) => labels.map((label) => label.getBoundingClientRect().toJSON()));
    assert.ok(boxes.length > 100);
    assert.ok(boxes.every((a) => boxes.every((b) => a === b || !overlap(a, b))));
  }
});
