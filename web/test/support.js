// Opens dist/precisio.html from file:// in each browser, and uses it as a person would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, test as nodeTest } from "node:test";
import { launchers, openTab } from "../../report/test/browsers.js";
import { OWN_ADDRESSES, openPage } from "./steps.js";

export const example = (name) => join(import.meta.dirname, "../../examples", name);
export const scratch = mkdtempSync(join(tmpdir(), "precisio-page-"));
after(() => rmSync(scratch, { recursive: true }));

const browsers = {};
for (const [name, launch] of Object.entries(launchers)) {
  browsers[name] = await launch();
  after(() => browsers[name].close());
}

/** Runs `body(page)` in each browser. It fails on any error, console message, dialog or request. */
export function test(title, body, names = Object.keys(browsers)) {
  async function runIn(browser) {
    const { page, faults } = await openTab(browser, OWN_ADDRESSES);
    await openPage(page);
    await body(page).finally(() => page.close());
    assert.deepEqual(faults, []);
  }
  nodeTest(title, async (parent) => {
    for (const name of names) await parent.test(name, () => runIn(browsers[name]));
  });
}

export function scratchFile(name, content) {
  const path = join(mkdtempSync(join(scratch, "files-")), name);
  writeFileSync(path, content);
  return path;
}

/** Runs the native command, and gives its result's folder. */
export function command(...words) {
  const folder = mkdtempSync(join(scratch, "result-"));
  execFileSync(process.env.PRECISIO, [...words, "-o", folder, "--quiet"]);
  return folder;
}

/** Clicks a button, and gives the path of the file that it saves. */
export async function saved(button) {
  // Firefox does not report downloads to its driver, so the link is caught as it is clicked.
  const { name, base64 } = await button.evaluate(async (element) => {
    const [create, blobs] = [URL.createObjectURL, []];
    URL.createObjectURL = (blob) => blobs.push(blob) && "";
    const link = await new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(this);
      };
      element.click();
    });
    URL.createObjectURL = create;
    return { name: link.download, base64: new Uint8Array(await blobs[0].arrayBuffer()).toBase64() };
  });
  return scratchFile(basename(name), Buffer.from(base64, "base64"));
}

/** Saves the zip, and gives it with the folder into which it unpacks. */
export async function savedResult(page) {
  const zip = await saved(page.getByRole("button", { name: "Save all results" }));
  const folder = mkdtempSync(join(scratch, "unpacked-"));
  execFileSync("unzip", ["-q", zip, "-d", folder]);
  return { zip, folder };
}

export const summaryOf = (folder) => JSON.parse(readFileSync(join(folder, "summary.json"), "utf8"));
