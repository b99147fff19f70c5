// What the page says is true of the run, as summary.json records it.
import assert from "node:assert/strict";
import { panelsOf, readGraph, readTable } from "./read.js";
import { BRIEFLY, WINE, edited, run, simulate, single, test, wine } from "./support.js";

const proseOf = (page) => page.locator(".prose p").allTextContents();

/** For each run: its command, its table, its options, what Methods must say, and what it must not. */
const RUNS = [
  [
    "analyze",
    WINE,
    "--prior horseshoe --seed 7",
    /horseshoe prior \(Li.*seed 7/,
    /highest modularity|mutually independent|spike|hidden factor/i,
  ],
  ["network", WINE, "--drop cultivar", /Wishart misfit.*size of their partial/, /components|lasso/],
  [
    "network",
    WINE,
    "--drop cultivar --hidden 0",
    /by their credible intervals/,
    /misfit|stood out/,
  ],
  ["network", WINE, "--drop cultivar --hidden 2 --prior lasso", /principal components/, /misfit/],
  [
    "network",
    WINE,
    "--where cultivar=Barolo,Barbera --adjust cultivar --drop hue --future-n 50 --diagonal-rate 2 --transform log --rule pcor --select sparsest --envelope 0.8",
    /cultivar=Barolo,Barbera.*log-transformed.*effects of cultivar.*50 future samples.*80% posterior.*size of their partial/,
    /block|false discovery|supports/,
  ],
  [
    "compare",
    WINE,
    "--group cultivar --shuffles 9 --fdr 0.2",
    /joint prior.*by \d shuffles of the group labels.*rate of 0\.2 /,
    /lasso/,
  ],
  [
    "compare",
    WINE,
    "--group cultivar --method fused --future-n 40",
    /joint graphical lasso \(Danaher.*40 future samples/,
    /shuffles|joint prior/,
  ],
  [
    "blocks",
    "--model fiedler -p 6 -n 250",
    "--eta 2 --prior fiedler",
    /The estimate is the mode.*η = 2/,
    /sampled|envelope/,
  ],
  [
    "blocks",
    "--model fiedler -p 6 -n 250",
    "--delta 1",
    /gave 2 blocks.*estimate has 1 block.*δ = 1,/,
    /is independent/,
  ],
  [
    "blocks",
    "--model ar1 --strength 0.9 --blocks 2 -p 30 -n 40",
    "--prior horseshoe",
    /few rows.*horseshoe.*q-value/,
    /envelope/,
  ],
];

test("Methods has every option, note and diagnostic of the run", async (open) => {
  for (const [command, table, options, said, unsaid] of RUNS) {
    const words = [...options.split(" "), ...BRIEFLY];
    const result = run(command, table === WINE ? WINE : simulate(table), ...words);
    const { notes, diagnostics, n, p, version, converged } = result.summary;
    const page = await open(result);
    const [paragraph, record, ...references] = await proseOf(page);
    assert.match(paragraph, said);
    assert.doesNotMatch(paragraph, unsaid);
    const facts = [`${p} variables in ${n} samples`, version];
    if (diagnostics) facts.push(`${diagnostics.draws} draws`, diagnostics.rhat.toFixed(3));
    for (const fact of facts) assert.ok(paragraph.includes(fact), fact);
    assert.equal(paragraph.includes("did not meet"), !converged);

    const listed = record.split("; all other")[0].match(/--\S+ \S*[^\s,]/g);
    assert.deepEqual(
      listed.sort(),
      words
        .join(" ")
        .match(/--\S+ \S+/g)
        .sort(),
    );
    for (const note of notes) assert.ok(record.includes(note), note);

    const authors = [
      "Arbel",
      "Benjamini",
      "Besag",
      "Blondel",
      "Danaher",
      "Hahn",
      "Li",
      "Newton",
      "Sparse",
      "Vehtari",
      "Wang",
    ];
    assert.deepEqual(
      references.map((reference) => reference.split(" ")[0]),
      authors.filter((author) => RegExp(`(\\(|; )“?${author}\\b`).test(paragraph)),
    );
    assert.equal(await page.locator("#figure-search").count(), Number(words.includes("fused")));
  }
});

test("Copy selects the methods", async (open) => {
  const page = await open(single());
  await page.getByRole("button", { name: "Copy" }).click();
  const [paragraph] = await proseOf(page);
  assert.ok((await page.evaluate(() => String(getSelection()))).includes(paragraph));
});

test("edges that were selected by their q-values are not called the sparse estimate", async (open) => {
  const result = edited(single(), ({ summary: { settings }, tables: { edges } }) => {
    delete settings.rule;
    delete settings.select;
    settings.fdr = 0.05;
    edges.columns.q_value = edges.columns.pcor.map(() => 0.012);
  });
  const page = await open(result);
  assert.match((await proseOf(page))[0], /q-value.*false discovery rate of 0\.05.*sparse estimate/);
  assert.equal((await readTable(page, "edges"))[0]["q-value"], "0.012");
  const chosen = single()
    .csv("path")
    .find((row) => row.selected === "true");
  assert.equal((await readGraph(panelsOf(page, "fit"))).links.length, Number(chosen.edges));
});

test("blocks that were forced are not called independent", async (open) => {
  const forced = await open(run("analyze", WINE, "--blocks", "3", ...BRIEFLY));
  assert.match(
    await forced.locator("#blocks .remark").first().textContent(),
    /forced, and not independent/,
  );
  assert.match(await forced.locator("#headline-blocks").textContent(), /forced/);
  assert.match((await proseOf(forced))[0], /forced, and the blocks are not independent/);
  assert.doesNotMatch(await forced.locator("main").textContent(), /is independent of all/);

  const table = simulate("--model fiedler -p 6 -n 250");
  const agreed = await open(run("blocks", table, "--blocks", "2"));
  assert.doesNotMatch(await agreed.locator("main").textContent(), /forced/);
  assert.match((await proseOf(agreed))[0], /held to 2 blocks/);
});

test("blocks are not called independent where there are too few rows to tell", async (open) => {
  const result = run("blocks", simulate("--model dense --blocks 3 -p 12 -n 250"));
  const page = await open(
    edited(result, ({ summary }) =>
      Object.assign(summary, { blocks_independent: false, missed_correlation: 0.42 }),
    ),
  );
  for (const place of ["#blocks", ".prose"]) {
    const text = await page.locator(place).textContent();
    assert.match(text, /too few rows to call the blocks independent.*0\.42/);
    assert.doesNotMatch(text, /is independent of all/);
  }
});

test("an interval that ends at zero is explained", async (open) => {
  for (const lower of [0, 0.1]) {
    const result = edited(wine(), ({ tables }) => {
      for (const { columns } of [tables.edges, tables.differences]) {
        columns.lower.fill(lower);
        columns.upper.fill(0.5);
      }
    });
    const page = await open(result);
    for (const section of ["differences", "edges"]) {
      const remark = await page.locator(`#${section} .remark`).first().textContent();
      assert.equal(/no failed test.*exactly 0\.000/.test(remark), lower === 0);
    }
  }
});

test("Chains says which check failed", async (open) => {
  const passed = { rhat: 1, ess: 999, fit_rhat: 1, fit_ess: 999, agreement: 1, failed: null };
  const cases = [
    [true, {}, /passed/],
    [false, { rhat: 1.3 }, /not converge: the largest R-hat is 1\.300, over 1\.05\.$/],
    [false, { failed: "the chains disagree" }, /not converge: the chains disagree\.$/],
  ];
  for (const [converged, diagnostics, verdict] of cases) {
    const page = await open(
      edited(single(), ({ summary }) => {
        summary.converged = converged;
        Object.assign(summary.diagnostics, passed, diagnostics);
      }),
    );
    assert.match(await page.locator("#chains .verdict").textContent(), verdict);
    assert.equal(await page.getByRole("alert").count(), Number(!converged));
  }
});

test("blocks that are independent only given the factors are called so", async (open) => {
  const result = run("blocks", simulate("--model fiedler -p 6 -n 250"), ...BRIEFLY);
  const page = await open(edited(result, ({ summary }) => (summary.blocks_given_hidden = true)));
  const text = await page.locator("main").textContent();
  assert.match(text, /Blocks, given the factors.*outside it, given the hidden factors/s);
  assert.doesNotMatch(text, /outside it\./);
});
