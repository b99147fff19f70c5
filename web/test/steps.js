// What a person does on the page. The tests and web/bench.js share these.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";

export const PAGE = new URL("../../dist/precisio.html", import.meta.url);
export const OWN_ADDRESSES = /^(data:,|blob:.*|file:.*\/precisio\.html)$/;

export const settled = (page) => page.waitForSelector("main[aria-busy=false]");
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function openPage(page) {
  await page.goto(PAGE.href);
  await settled(page);
}

export async function described(page) {
  await page.waitForSelector("main[aria-busy=false] #describe:not([hidden])");
}

export async function drop(page, ...paths) {
  const files = paths.map((path) => [basename(path), readFileSync(path, "base64")]);
  await page.evaluate((given) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of given) {
      dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
    }
    document.querySelector("main").ariaBusy = true;
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);
  await settled(page);
}

export async function choose(page, label, value) {
  await page.getByLabel(label, { exact: true }).selectOption(value);
  await settled(page);
}

export async function type(page, input, text) {
  await input.selectText();
  await input.pressSequentially(text);
  await input.press("Enter");
  await settled(page);
}

/** Types into the folded options. */
export async function setOptions(page, options) {
  await page.locator("#options").evaluate((details) => (details.open = true));
  for (const [flag, text] of Object.entries(options)) {
    await type(page, page.locator("#options").getByLabel(flag, { exact: true }), text);
    await page.getByLabel(`Remove ${flag} ${text}`, { exact: true }).waitFor();
  }
}

/** Waits for the report to be drawn, and gives its frame. */
export async function reportOf(page) {
  const frame = page.frameLocator("iframe");
  await frame.locator("main[aria-busy=false]").waitFor();
  return frame;
}

export async function run(page) {
  await press(page, "Run");
  const ends = "#result:not([hidden]), #describe:not([hidden]) .refusal";
  await page.waitForSelector(ends, { timeout: 300_000 });
  assert.deepEqual(await page.locator("#describe .refusal").allTextContents(), []);
  return reportOf(page);
}
