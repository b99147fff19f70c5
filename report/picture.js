// Redraws the manual's picture from the result of `make demo`: node report/picture.js out
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchers } from "./test/browsers.js";

const browser = await launchers.Chromium();
const page = await browser.newPage({
  offline: true,
  viewport: { width: 1200, height: 1100 },
  deviceScaleFactor: 1.5,
});
await page.goto(pathToFileURL(join(process.argv[2], "report.html")).href);
await page.waitForSelector("main[aria-busy=false]");
await page
  .locator("#network figure")
  .first()
  .screenshot({ path: join(import.meta.dirname, "../docs/images/report.png") });
await browser.close();
