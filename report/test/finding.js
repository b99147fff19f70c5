// Finding things: variables, pairs, all of a pair's differences, and sections.
import assert from "node:assert/strict";
import { nextFrame, numbersIn, panelsOf, placeOf, readGraph, readTable, readTip } from "./read.js";
import {
  AS_MODE,
  BRIEFLY,
  edited,
  rewrite,
  run,
  simulate,
  test,
  testWords,
  wine,
} from "./support.js";

const numbered = () => run("blocks", simulate("--model ar1 --blocks 6 -p 120 -n 400"), ...AS_MODE);

test("the view follows what was found, and keys move it", async (open) => {
  const page = await open(numbered());
  const found = panelsOf(page).locator(".found");
  const place = async () => {
    await nextFrame(page);
    return found.evaluate((one) => [one.cx.baseVal.value, one.cy.baseVal.value]);
  };
  for (const name of ["V1", "V77"]) {
    await page.getByLabel("Find a variable").fill(name);
    for (let step = 0; step < 3; step++) await page.getByLabel("Zoom in").click();
    await nextFrame(page);
    assert.ok((await panelsOf(page).locator(".labels text").allTextContents()).includes(name));
  }
  const [x, y] = await place();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowUp");
  const moved = await place();
  assert.ok(moved[0] < x && moved[1] > y);
  await page.keyboard.press("0");
  await nextFrame(page);
  assert.equal((await readGraph(panelsOf(page))).nodes.length, 120);
});

test("a whole name comes first, and two names find their pair", async (open) => {
  const result = numbered();
  const page = await open(result);
  const marked = async () => {
    assert.equal(await panelsOf(page).locator(".found").count(), 1);
    return panelsOf(page).locator(".labels text").first().textContent();
  };
  const box = page.getByLabel("Find a variable");
  await box.fill("v1");
  assert.equal(await page.locator("#figure-network output").textContent(), "1 of 32 found");
  assert.equal(await marked(), "V1");
  await box.press("Enter");
  assert.equal(await marked(), "V10");
  await box.fill("V1 V2");
  assert.equal(await panelsOf(page).locator(".found").count(), 2);

  const filtered = async (query) => {
    await page.locator("#table-edges").getByLabel("Filter").fill(query);
    return (await readTable(page, "edges")).map((row) => [row.Variable, row.With]);
  };
  for (const query of ["v2 v1", "V1–V2", "V1-V2", "V1 — V2"]) {
    assert.deepEqual((await filtered(query))[0], ["V1", "V2"]);
  }
  const { degree } = result.csv("nodes")[0];
  const rows = await filtered("V1");
  assert.equal(
    rows.findIndex((pair) => !pair.includes("V1")),
    Number(degree),
  );
  assert.deepEqual(await filtered("V1 nothing"), []);
});

test("a tooltip counts the differences that it has no room for", async (open) => {
  const result = edited(wine(), ({ tables: { differences } }) => {
    differences.total = 31;
    for (const [name, column] of Object.entries(differences.columns)) {
      const repeated = Array(31).fill((column.codes ?? column)[0]);
      differences.columns[name] = column.codes ? { codes: repeated } : repeated;
    }
  });
  const page = await open(result);
  const names = wine()
    .csv("nodes")
    .map((node) => node.name);
  const [{ source, target }] = wine().csv("differences");
  await page.mouse.move(
    ...(await placeOf(panelsOf(page).last(), names.indexOf(source), names.indexOf(target))),
  );
  const lines = await readTip(page);
  assert.equal(lines.filter((line) => line.includes("; difference")).length, 8);
  assert.match(lines[9], /^23 more/);
});

test("an address with a section opens there, and so does a reload", async (open) => {
  const page = await open(wine(), { hash: "#edges" });
  const top = () => page.locator("#edges").evaluate((one) => one.getBoundingClientRect().top);
  assert.ok(Math.abs(await top()) < 100);
  await page.reload();
  await page.waitForSelector("main[aria-busy=false]");
  assert.ok(Math.abs(await top()) < 100);
});

testWords("a hyphen joins two names, and Absence has the verdict on any pair", async (open) => {
  const table = rewrite(
    simulate("--model chain -p 8 -n 800"),
    "hyphens.csv",
    (cell) => ({ V1: "IL", V2: "IL-6" })[cell] ?? cell,
  );
  const result = run("network", table, ...BRIEFLY);
  const page = await open(result);
  const filtered = async (name, query) => {
    await page.locator(`#table-${name}`).getByLabel("Filter").fill(query);
    return readTable(page, name);
  };
  const pairs = result.csv("pairs");
  assert.ok(new Set(pairs.map((row) => row.evidence)).size > 1);
  for (const { source, target, evidence } of pairs.slice(0, 10)) {
    const rows = await filtered("undecided", `${target}-${source}`);
    assert.deepEqual(
      rows.map((row) => [row.Variable, row.With, row.Verdict]),
      [[source, target, evidence]],
    );
  }
  assert.equal((await filtered("undecided", "V5")).length, 7);
  assert.deepEqual(await filtered("undecided", "V5-V99"), []);
});

testWords("the values are those of the variable that was found", async (open) => {
  const result = run("network", simulate("--model chain -p 8 -n 800"), ...BRIEFLY);
  const page = await open(result);
  await page.getByLabel("Values").check();
  await page.getByLabel("Find a variable").fill("V4");
  const own = result.csv("edges").filter(({ source, target }) => [source, target].includes("V4"));
  const shown = await panelsOf(page).locator(".values text").allTextContents();
  assert.ok(own.length > 0 && shown.length === own.length);
  for (const [value] of shown.map(numbersIn))
    assert.ok(own.some(({ pcor }) => Math.abs(pcor - value) < 0.0056));
});
