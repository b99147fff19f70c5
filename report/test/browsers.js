// Debian's Chromium and Firefox, with no network.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

function onPath(name) {
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return paths.find((path) => existsSync(path)) ?? assert.fail(`${name} is not on the PATH`);
}

export const launchers = {
  Chromium: () =>
    chromium.launch({
      executablePath: onPath("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    }),
  // This channel drives an unpatched Firefox, by WebDriver BiDi.
  Firefox: () => firefox.launch({ executablePath: onPath("firefox-esr"), channel: "moz-firefox" }),
};

/** A tab, and its `faults`: errors, console messages, dialogs, and requests that `own` fails. */
export async function openTab(browser, own) {
  const page = await browser.newPage({ offline: true, hasTouch: true });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => own.test(request.url()) || faults.push(request.url()));
  return { page, faults };
}
