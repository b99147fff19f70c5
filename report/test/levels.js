// Lagged effects, and the network between subjects.
import assert from "node:assert/strict";
import { assertShows, readTable } from "./read.js";
import { BRIEFLY, run, simulate, test } from "./support.js";

const table = simulate("--model chain -p 5 -n 12 --subjects 150 --autoregression 0.3 --lags 6");
const diary = run("network", table, "--time", "time", ...BRIEFLY);

test("each arrow's head is at the later variable", async (open) => {
  const page = await open(diary);
  const attributes = (selector, name) =>
    page
      .locator(`#figure-lags ${selector}`)
      .evaluateAll((all, key) => all.map((one) => one.getAttribute(key)), name);
  const [xs, ys] = [
    await attributes(".nodes circle", "cx"),
    await attributes(".nodes circle", "cy"),
  ];
  const names = diary.csv("nodes").map((node) => node.name);
  const nameAt = ([x, y]) => {
    const distances = xs.map((cx, index) => Math.hypot(cx - x, ys[index] - y));
    return names[distances.indexOf(Math.min(...distances))];
  };
  const [shafts, heads] = [
    await attributes("path:has(+ .head)", "d"),
    await attributes(".head", "d"),
  ];
  const drawn = heads.map((head, k) =>
    [shafts[k], head].map((d) => nameAt(d.match(/[\d.]+/g))).join(),
  );
  const rows = diary.csv("temporal");
  const across = rows.filter((row) => row.source !== row.target);
  assert.ok(across.length >= 6);
  assert.deepEqual(drawn.sort(), across.map((row) => `${row.source},${row.target}`).sort());
  assert.equal((await attributes(".ring", "r")).length, rows.length - across.length);
});

test("the tables of lags and of the subjects' means hold the files' numbers", async (open) => {
  const page = await open(diary);
  for (const [name, ends, title, figure] of [
    ["temporal", ["Earlier", "Later"], "Effect", "effect"],
    ["between", ["Variable", "With"], "Partial correlation", "pcor"],
  ]) {
    const [shown, written] = [await readTable(page, name), diary.csv(name)];
    assert.ok(written.length > 0 && shown.length === written.length);
    for (const row of written) {
      const match = shown.find((one) => one[ends[0]] === row.source && one[ends[1]] === row.target);
      assertShows(match[title], row[figure]);
    }
  }
});
