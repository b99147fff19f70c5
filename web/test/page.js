// The page from a dropped file to a saved result, held to the native command.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { PAGE, choose, described, drop, openPage, press, reportOf, run } from "./steps.js";
import { setOptions, settled, type } from "./steps.js";
import { command, example, saved, savedResult, scratchFile, summaryOf, test } from "./support.js";

const WINE = example("wine.csv");
const BRIEFLY = { "--warmup": "20", "--draws": "40" };
const wineRows = readFileSync(WINE, "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(","));

const tableOf = (name, rows, separator = ",") =>
  scratchFile(name, rows.map((cells) => `${cells.join(separator)}\n`).join(""));
const simulate = (options) => join(command("simulate", ...options.split(" ")), "data.csv");
const extentOf = (page) => page.locator("#extent").textContent();
const rowOf = (page, name) =>
  page.locator("#columns tr", { has: page.getByText(name, { exact: true }) });
const fileIn = (folder, name) => readFileSync(join(folder, name), "utf8");

/** The root mean square of the differences in one column of two results' pairs. */
function distance(folders, column) {
  const [a, b] = folders.map((folder) => {
    const [header, ...rows] = fileIn(folder, "pairs.csv").trim().split("\n");
    const at = header.split(",").indexOf(column);
    return rows.map((row) => Number(row.split(",")[at]));
  });
  assert.equal(a.length, b.length);
  return Math.hypot(...a.map((value, at) => value - b[at])) / Math.sqrt(a.length);
}

function assertAgrees(folder, ...words) {
  const [first, second] = ["1", "2"].map((seed) => command("analyze", ...words, "--seed", seed));
  assert.deepEqual(readdirSync(folder), readdirSync(first));
  assert.equal(fileIn(folder, "columns.csv"), fileIn(first, "columns.csv"));
  for (const column of ["pcor", "probability"]) {
    const [ours, seeds] = [folder, second].map((other) => distance([first, other], column));
    assert.ok(ours < 2 * seeds, `${column} differs by ${ours}, and between seeds by ${seeds}`);
  }
}

test("by keyboard, the example gives the command's result, and predict takes its zip", async (page) => {
  assert.ok(statSync(PAGE).size < 8e6);
  assert.match(await page.locator("header").textContent(), /never leaves/);
  async function pressByKeys(id) {
    for (let tabs = 0; (await page.evaluate(() => document.activeElement.id)) !== id; tabs++) {
      assert.ok(tabs < 6);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  }
  await pressByKeys("example");
  await described(page);
  assert.equal(await extentOf(page), "178 rows, 13 variables, 3 groups");
  await pressByKeys("run");
  const report = await reportOf(page);
  await report.getByRole("link", { name: "Methods" }).click();
  await report.locator("#methods:target").waitFor();
  assert.ok(await report.locator("body").evaluate(() => scrollY > 1000));

  const { zip, folder } = await savedResult(page);
  assertAgrees(folder, WINE, "--group", "cultivar");
  const alone = await saved(page.getByRole("button", { name: "Save report" }));
  assert.equal(basename(alone), "wine-report.html");
  assert.equal(readFileSync(alone, "utf8"), fileIn(folder, "report.html"));
  const [fromZip, fromFolder] = [zip, folder].map((fit) => command("predict", fit, WINE));
  assert.equal(fileIn(fromZip, "scores.csv"), fileIn(fromFolder, "scores.csv"));

  await page.locator("#result h1").focus();
  await pressByKeys("back");
  await page.getByLabel("Groups", { exact: true }).focus();
  await page.keyboard.press("Home");
  await settled(page);
  assert.equal(await extentOf(page), "178 rows, 13 variables");
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Groups");
  await run(page);
  assert.equal(summaryOf((await savedResult(page)).folder).settings.group, undefined);
});

test("items with missing cells agree too, in a browser with no relaxed SIMD", async (page) => {
  await page.addInitScript(() => {
    const { compile } = WebAssembly;
    WebAssembly.compile = () => {
      WebAssembly.compile = compile;
      return Promise.reject(new WebAssembly.CompileError());
    };
  });
  await openPage(page);
  const [names, ...rows] = readFileSync(simulate("--model ar1 -p 14 -n 300"), "utf8")
    .trim()
    .split("\n");
  const item = (cell, at) => (at % 31 === 0 ? "" : Math.max(1, Math.min(5, Math.round(+cell + 3))));
  const items = rows.map((row, i) => row.split(",").map((cell, j) => item(cell, 14 * i + j)));
  const table = tableOf("items.csv", [[names], ...items]);
  await drop(page, table);
  assert.equal(await page.getByLabel("kind of V3").inputValue(), "ordinal");
  await run(page);
  assertAgrees((await savedResult(page)).folder, table);
});

test("each format is read, and so is a turned table with its samples", async (page) => {
  const folder = dirname(scratchFile("wine.csv.gz", gzipSync(readFileSync(WINE))));
  const script = `wine <- read.csv("${WINE}"); haven::write_sav(wine, "wine.sav");
    haven::write_dta(wine, "wine.dta"); openxlsx::write.xlsx(wine, "wine.xlsx")`;
  execFileSync("Rscript", ["-e", script], { cwd: folder });
  const named = wineRows.map((cells, at) => [at ? `wine${at}` : "sample", ...cells]);
  const turned = named[0].map((_, at) => named.map((cells) => cells[at])).toSpliced(1, 1);
  const pair = [
    tableOf(
      "labels.csv",
      named.map((cells) => cells.slice(0, 2)),
    ),
    tableOf("turned.tsv", turned, "\t"),
  ];
  for (const files of [...readdirSync(folder).map((name) => [join(folder, name)]), pair]) {
    await drop(page, ...files);
    if (files === pair) {
      await page.locator("#options summary").click();
      await page.locator("#options").getByLabel("--transpose").check();
      await settled(page);
    }
    await choose(page, "Groups", "cultivar");
    assert.equal(await extentOf(page), "178 rows, 13 variables, 3 groups", files[0]);
    const cells = await rowOf(page, "alcohol").locator(".cell").allTextContents();
    assert.deepEqual(cells, ["14.23", "13.2", "13.16", "14.37"]);
  }
});

test("a refusal stands at its column, and its remedy is a control", async (page) => {
  const coded = wineRows.map((cells, at) => (at % 20 === 7 ? cells.with(3, "-999") : cells));
  coded[0] = coded[0].with(3, "cendr\xE9");
  const text = coded.map((cells) => cells.join(",")).join("\n");
  await drop(page, scratchFile("coded.csv", Buffer.from(text, "latin1")));
  await type(page, page.locator("#refusals").getByLabel("--encoding"), "windows-1252");

  const refusal = rowOf(page, "cendré").locator("+ tr .refusal");
  await press(page, "Run");
  assert.ok(await refusal.evaluate((box) => box === document.activeElement));
  await refusal.getByRole("button", { name: "Use --na -999" }).click();
  await settled(page);
  assert.equal(await extentOf(page), "178 rows, 13 variables");
  await press(page, "Remove --na -999");
  await refusal.waitFor();
});

test("names stay text, and the copied command repeats the run", async (page) => {
  const names = [
    "<img src=x onerror=alert(1)>",
    "a, b",
    'it\'s "$HOME"',
    "__proto__",
    "7",
    "</script>",
  ];
  const header = wineRows[0].toSpliced(
    1,
    names.length,
    ...names.map((name) => `"${name.replaceAll('"', '""')}"`),
  );
  const table = tableOf("-my <b>wine.csv", wineRows.with(0, header), ";");
  await drop(page, table);
  assert.deepEqual((await page.locator("#columns tbody th").allTextContents()).slice(1, 7), names);
  await choose(page, "Covariates", names[1]);
  await choose(page, "Covariates", names[0]);
  await choose(page, `role of ${names[2]}`, "ignored");
  await choose(page, `transform of ${names[3]}`, "log");
  await setOptions(page, { ...BRIEFLY, "--where": "cultivar=Barolo,Barbera" });
  await run(page);
  assert.equal(await page.locator("img, main b:not(#design b)").count(), 0);
  const { folder } = await savedResult(page);
  assert.match(fileIn(folder, "columns.csv"), /^__proto__,variable,continuous,log/m);
  assert.deepEqual([summaryOf(folder).n, summaryOf(folder).p], [107, 10]);

  await press(page, "Repeat with code…");
  const cwd = dirname(table);
  await page.getByRole("button", { name: "Copy for Python" }).click();
  await page.getByText("Copied", { exact: true }).waitFor();
  for (const button of await page.locator("#calls").getByRole("button", { name: /^Save/ }).all()) {
    const file = await saved(button);
    copyFileSync(file, join(cwd, basename(file)));
  }
  const PATH = `${dirname(process.env.PRECISIO)}:${process.env.PATH}`;
  const runners = { "Command line": ["sh", "-c"], R: ["Rscript", "-e"], Python: ["python3", "-c"] };
  for (const [language, [program, flag]] of Object.entries(runners)) {
    const code = await page.getByLabel(language, { exact: true }).textContent();
    execFileSync("rm", ["-rf", "result"], { cwd });
    execFileSync(program, [flag, code], { cwd, env: { ...process.env, PATH }, stdio: "pipe" });
    for (const key of ["n", "p", "settings"]) {
      const [theirs, ours] = [join(cwd, "result"), folder].map((one) => summaryOf(one)[key]);
      const some = (value) => (key === "settings" ? [value.seed, value.draws] : value);
      assert.deepEqual(some(theirs), some(ours), language);
    }
    assert.equal(fileIn(join(cwd, "result"), "columns.csv"), fileIn(folder, "columns.csv"));
  }
});

test("a long run shows its progress in a page that answers, and can be cancelled", async (page) => {
  await drop(page, WINE);
  await setOptions(page, { "--warmup": "5000000" });
  await press(page, "Run");
  await page.getByText(/left in this step/).waitFor();
  const share = () => page.locator("progress").evaluate((bar) => bar.value);
  const before = await share();
  await page.waitForFunction((last) => document.querySelector("progress").value > last, before);
  await press(page, "Cancel");
  await setOptions(page, BRIEFLY);
  await run(page);
});

test("what is too large for a browser is refused, with the command", async (page) => {
  await drop(page, simulate("--model noise -p 3000 -n 12"));
  await page.locator("#find").fill("v2999");
  assert.deepEqual(await page.locator("#columns tbody th").allTextContents(), ["V2999"]);
  await page.locator("#options summary").click();
  await page.getByLabel("--exact").check();
  await press(page, "Run");
  assert.match(await page.locator("#refusals .refusal").textContent(), /a browser allows/);
  assert.equal(
    await page.locator("#refusals pre").textContent(),
    "precisio analyze data.csv --exact -o result",
  );

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(Array(201).fill(new Blob([new Uint8Array(1e6)])), "huge.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await page.getByText(/huge.csv has 201 MB.* precisio analyze/).waitFor();
});
