// The page's times beside the command's, on Linux. Each is the least of several runs in a new tab.
// Usage: node web/bench.js FOLDER [BROWSER], where FOLDER has the tables that are named below.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchers } from "../report/test/browsers.js";
import { drop, choose, openPage, press, reportOf, setOptions } from "./test/steps.js";

const [folder, only] = process.argv.slice(2);
const REPEATS = Number(process.env.REPEATS ?? 3);
const TICKS_PER_SECOND = 100;
// Rounding decides when chains stop, so a ratio needs the same sweeps on both sides.
const SWEEPS = { "--warmup": "200", "--draws": "200" };
const CASES = {
  cachexia: { "--group": "Muscle loss", ...SWEEPS },
  gastric_nmr: { "--where": "Class=GC,BN,HE", ...SWEEPS },
  lung_gcms: { "--drop": "Class", ...SWEEPS },
  bfi: { "--drop": "gender,education,age", ...SWEEPS },
};

/** The processor seconds so far of all that this process has started. */
function processorSeconds() {
  const all = readdirSync("/proc").flatMap((id) => {
    try {
      const fields = readFileSync(`/proc/${id}/stat`, "utf8").split(") ").at(-1).split(" ");
      const [own, ended] = [11, 13].map((at) => Number(fields[at]) + Number(fields[at + 1]));
      return /^\d+$/.test(id) ? [{ id, parent: fields[1], own, ended }] : [];
    } catch {
      return []; // no process, or one that has just ended
    }
  });
  const below = ({ id, ended }) =>
    all
      .filter(({ parent }) => parent === id)
      .reduce((sum, one) => sum + one.own + below(one), ended);
  return below(all.find(({ id }) => id === String(process.pid))) / TICKS_PER_SECOND;
}

async function timed(action) {
  const [wall, processor] = [performance.now(), processorSeconds()];
  await action();
  return { wall: (performance.now() - wall) / 1e3, processor: processorSeconds() - processor };
}

async function measure(browser, table, { "--group": group, ...others }, words) {
  const out = mkdtempSync(join(tmpdir(), "precisio-bench-"));
  const program = process.env.PRECISIO ?? "build/precisio";
  const native = await timed(() => execFileSync(program, ["analyze", table, ...words, "-o", out]));
  rmSync(out, { recursive: true });
  const page = await browser.newPage();
  await new Promise((rest) => setTimeout(rest, 1000)); // for the new tab's own work
  const ready = await timed(() => openPage(page));
  await drop(page, table);
  if (group) await choose(page, "Groups", group);
  await setOptions(page, others);
  const run = await timed(async () => {
    await press(page, "Run");
    await page.waitForSelector("iframe", { timeout: 0 });
  });
  await reportOf(page);
  await page.close();
  return {
    ready: ready.wall,
    wall: run.wall,
    processor: run.processor,
    native: native.processor,
    nativeWall: native.wall,
  };
}

for (const name of only ? [only] : Object.keys(launchers)) {
  const browser = await launchers[name]();
  for (const [table, options] of Object.entries(CASES)) {
    const [path, words] = [join(folder, `${table}.csv`), Object.entries(options).flat()];
    const runs = [];
    while (runs.length < REPEATS) runs.push(await measure(browser, path, options, words));
    const least = (key) => Math.min(...runs.map((one) => one[key]));
    const figures = Object.keys(runs[0]).map((key) => `${key} ${least(key).toFixed(2)}`);
    const ratio = (least("processor") / least("native")).toFixed(1);
    console.log(`${name} ${table}: ${figures.join(", ")}, ratio ${ratio}`);
  }
  await browser.close();
}
