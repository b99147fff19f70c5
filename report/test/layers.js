// Layers and maps in the page.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BRIEFLY, WINE, run, scratch, testWords } from "./support.js";

function write(name, rows) {
  writeFileSync(join(scratch, name), rows.map((cells) => cells.join(",")).join("\n"));
  return join(scratch, name);
}

testWords("each layer has its own mark, and an edge names its maps", async (open) => {
  const rows = readFileSync(WINE, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const layer = (name, from, to) =>
    write(
      name,
      rows.map((cells) => cells.slice(from, to)),
    );
  const map = write("phenols.csv", [
    ["source", "target"],
    ["total_phenols", "flavanoids"],
  ]);
  const layers = [layer("body.csv", 1, 6), layer("colour.csv", 6)];
  const page = await open(run("network", ...layers, "--reference", map, ...BRIEFLY));
  const marks = page.locator(".graph .nodes").first();
  assert.equal(await marks.locator("circle").count(), 5);
  assert.equal(await marks.locator("polygon").count(), 8);
  assert.match((await page.locator(".legend").allTextContents()).join(), /bodycolour/);
  assert.equal(await page.getByRole("cell", { name: "phenols", exact: true }).count(), 1);
});
