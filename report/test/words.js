// What the page says is true of the run, as summary.json records it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { panelsOf, readGraph, readTable } from "./read.js";
import {
  BRIEFLY,
  WINE,
  edited,
  rewrite,
  run,
  scratch,
  simulate,
  single,
  testWords,
  wine,
} from "./support.js";

const proseOf = async (page) =>
  (await page.locator(".prose p:not(.reference)").allTextContents()).join(" ");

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
    /cultivar was Barolo or Barbera.*log-transformed.*adjusted for cultivar.*50 future samples.*80% posterior.*size of their partial/,
    /block|false discovery|supported/,
  ],
  [
    "compare",
    WINE,
    "--group cultivar --shuffles 9 --fdr 0.2",
    /joint prior.*rate of 20%.*by \d shuffles of the group labels.*did not pass/,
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
    /was the mode.*η = 2/,
    /sampled|envelope/,
  ],
  [
    "blocks",
    "--model fiedler -p 6 -n 250",
    "--delta 1",
    /δ = 1,.*2 independent blocks.*estimate has 1 block/,
    /sampled/,
  ],
  [
    "blocks",
    "--model ar1 --strength 0.9 --blocks 2 -p 30 -n 40",
    "--prior horseshoe",
    /horseshoe.*q-value.*few samples/,
    /envelope/,
  ],
];

testWords(
  "Methods is methods.md: prose on what ran, with its results and references",
  async (open) => {
    for (const [command, table, options, said, unsaid] of RUNS) {
      const words = [...options.split(" "), ...BRIEFLY];
      const result = run(command, table === WINE ? WINE : simulate(table), ...words);
      const { findings, diagnostics, n, p, version, converged } = result.summary;
      const page = await open(result);
      assert.deepEqual(
        await page.locator("#methods h2, .prose > *").allTextContents(),
        readFileSync(result.path("methods.md"), "utf8")
          .replace(/## |\\/g, "")
          .trim()
          .split("\n\n"),
      );
      const prose = await proseOf(page);
      assert.match(prose, said);
      assert.doesNotMatch(prose, unsaid);
      assert.doesNotMatch(prose, /--|\.csv|\bnan\b|[a-z],[a-z]/i);
      const facts = [`${p} variables in ${n} samples`, version];
      facts.push(findings.find((finding) => finding.startsWith("The network of")));
      if (diagnostics) facts.push(`${diagnostics.draws} draws`, diagnostics.rhat.toFixed(3));
      for (const fact of facts) assert.ok(prose.includes(fact), fact);
      assert.equal(prose.includes("did not meet"), !converged);

      const record = await page.locator("#options").textContent();
      const flagsIn = (text) => text.match(/--\S+ \S*[^\s,]/g).sort();
      assert.deepEqual(flagsIn(record.split("; all other")[0]), flagsIn(words.join(" ")));

      const cited = [...prose.matchAll(/\((?:“(\w+)|([A-Z]\w+)[^()=]* \d{4}\))/g)];
      const references = await page.locator(".reference").allTextContents();
      assert.deepEqual(
        references.map((reference) => reference.split(" ")[0]),
        [...new Set(cited.map(([, title, author]) => title ?? author))].sort(),
      );
      assert.equal(await page.locator("#figure-search").count(), Number(words.includes("fused")));
    }
  },
);

testWords("Methods tells of no step that changed nothing", async (open) => {
  const normal = simulate("--model noise -p 8 -n 400");
  const changed = (name, change) =>
    rewrite(normal, name, (cell, row, column) => (row > 0 ? change(Number(cell), column) : cell));
  const counts = changed("counts.csv", (x, j) => Math.floor(Math.exp(1.5 * x + j - 1)));
  const kinds = join(scratch, "kinds.csv");
  writeFileSync(
    kinds,
    `name,kind\n${[1, 2, 3, 4, 5, 6, 7, 8].map((j) => `V${j},count\n`).join("")}`,
  );
  const items = changed("answers.csv", (x) => Math.max(1, Math.min(5, Math.round(x) + 3)));
  for (const [table, options, said, unsaid] of [
    [normal, [], /standardised/, /normal scores|missing|censored|left out|Louvain|Student/],
    [counts, ["--columns", kinds], /raw counts/, /missing|censored/],
    [items, ["--transform", "log"], /All variables were ordinal/, /log-tr|standardised/],
  ]) {
    const result = run("analyze", table, ...options, ...BRIEFLY);
    const prose = await proseOf(await open(result));
    assert.match(prose, said);
    assert.doesNotMatch(prose, unsaid);
    assert.doesNotMatch(result.summary.notes.join(), /to its logarithm/);
    assert.equal(result.summary.missing, 0);
  }
});

testWords(
  "Methods tells of lags, gaps, weights, nominal variables, layers and stability",
  async (open) => {
    const plain = simulate("--model chain -p 6 -n 200");
    const headed = (name, cell) =>
      rewrite(plain, `${name}.csv`, (old, row, column) =>
        column > 0 ? old : row > 0 ? cell(row) : name,
      );
    const gapped = headed("day", (row) => row + (row > 50) + 100 * (row > 100));
    const other = rewrite(simulate("--model chain -p 4 -n 200 --seed 2"), "urine.csv", (cell) =>
      cell.replace("V", "U"),
    );
    for (const [words, said, unsaid] of [
      [
        ["network", gapped, "--time", "day"],
        /autoregression.*1 missed occasion,.*1 long or/,
        /survey/,
      ],
      [["network", plain, "--series"], /autoregression/, /missed|gap/],
      [
        ["network", headed("w", (row) => 1 + (row % 3)), "--weights", "w"],
        /survey weight/,
        /Lagged/,
      ],
      [
        ["network", headed("job", (row) => "abc"[row % 3]), "--nominal", "job"],
        /1 was nominal/,
        /layer/,
      ],
      [["network", plain, other], /2 tables.*data and urine.*prior odds/, /reference/],
      [["stability", plain, "--subsamples", "10"], /case-dropping.*10 subsamples/, /nominal/],
    ]) {
      const prose = await proseOf(await open(run(...words, ...BRIEFLY)));
      assert.match(prose, said);
      assert.doesNotMatch(prose, unsaid);
      assert.doesNotMatch(prose, /--|\.csv|\bnan\b/);
    }
  },
);

testWords("Methods names covariates in prose, and their names stay text", async (open) => {
  const names = { alcohol: "<b>*dose*</b>", ash: "body_mass" };
  const table = rewrite(WINE, "covariates.csv", (cell) => names[cell] ?? cell);
  const result = run("network", table, "--adjust", Object.values(names).join(), ...BRIEFLY);
  assert.ok((await proseOf(await open(result))).includes("for <b>*dose*</b> and body_mass by"));
  const markdown = readFileSync(result.path("methods.md"), "utf8");
  assert.ok(markdown.includes(String.raw`\<b>\*dose\*\</b> and body_mass`));
});

testWords("Copy selects the methods", async (open) => {
  const page = await open(single());
  await page.getByRole("button", { name: "Copy" }).click();
  const selected = await page.evaluate(() => String(getSelection()));
  assert.match(selected, /^\s*We fitted.*The network of.*Wang H/s);
  assert.doesNotMatch(selected, /--/);
});

testWords(
  "edges that were selected by their q-values are not called the sparse estimate",
  async (open) => {
    const result = edited(single(), ({ summary: { settings }, tables: { edges } }) => {
      delete settings.rule;
      delete settings.select;
      settings.fdr = 0.05;
      edges.columns.q_value = edges.columns.pcor.map(() => 0.012);
    });
    const page = await open(result);
    assert.equal((await readTable(page, "edges"))[0]["q-value"], "0.012");
    const chosen = single()
      .csv("path")
      .find((row) => row.selected === "true");
    assert.equal((await readGraph(panelsOf(page, "fit"))).links.length, Number(chosen.edges));
  },
);

testWords("blocks that were forced are not called independent", async (open) => {
  const forced = await open(run("analyze", WINE, "--blocks", "3", ...BRIEFLY));
  assert.match(
    await forced.locator("#blocks .remark").first().textContent(),
    /forced, and not independent/,
  );
  assert.match(await forced.locator("#headline-blocks").textContent(), /forced/);
  assert.match(await proseOf(forced), /forced, and not independent/);
  assert.doesNotMatch(await forced.locator("main").textContent(), /is independent of all/);

  const table = simulate("--model fiedler -p 6 -n 250");
  const agreed = await open(run("blocks", table, "--blocks", "2"));
  assert.doesNotMatch(await agreed.locator("main").textContent(), /forced/);
  assert.match(await proseOf(agreed), /blocks was set to 2/);
});

testWords(
  "blocks are not called independent where there are too few rows to tell",
  async (open) => {
    const result = run("blocks", simulate("--model noise -p 8 -n 20"), ...BRIEFLY);
    const page = await open(result);
    assert.match(await page.locator("#blocks").textContent(), /too few rows/);
    const text = await page.locator("main").textContent();
    assert.doesNotMatch(text, /is independent of all/);
    const [finding, repeated, ...others] = text.match(/correlation of up to [\d.]+/g);
    assert.deepEqual([repeated, others], [finding, []]);
  },
);

testWords("an interval that ends at zero is explained", async (open) => {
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

testWords(
  "Chains gives the limit that was missed and what to do, in the words of Findings",
  async (open) => {
    const result = run("network", WINE, "--draws", "10");
    const page = await open(result);
    const verdict = await page.locator("#chains .verdict").textContent();
    assert.match(verdict, /4 chains of 10 draws each.*at least 100 draws.*without --draws/);
    assert.ok(result.summary.findings.includes(verdict));
    assert.equal(await page.getByRole("alert").count(), 1);
  },
);

testWords("names with a long stem in common still differ in Findings", async (open) => {
  const stem =
    "Over the last two weeks, how often have you been bothered by any of the following problems";
  for (const end of ["", stem]) {
    const table = rewrite(
      simulate("--model chain -p 8 -n 800"),
      `stem${end.length}.csv`,
      (cell, row) => (row === 0 ? `${stem}: ${cell} ${end}` : cell),
    );
    const page = await open(run("network", table, ...BRIEFLY));
    assert.match(await page.locator(".notes").first().textContent(), /V1.*V2.*V3/);
  }
});

testWords("blocks that are independent only given the factors are called so", async (open) => {
  const result = run("blocks", simulate("--model fiedler -p 6 -n 250"), ...BRIEFLY);
  const page = await open(edited(result, ({ summary }) => (summary.blocks_given_hidden = true)));
  const text = await page.locator("main").textContent();
  assert.match(text, /Blocks, given the factors.*outside it, given the hidden factors/s);
  assert.doesNotMatch(text, /outside it\./);
});
