// Joins the page's modules, and the parts of d3 that they use, into io/report/bundle.
// With --check it writes nothing, and fails if the files there are not what it would write.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const { outputFiles, metafile } = await build({
  entryPoints: ["../io/report/page/main.js"],
  nodePaths: [join(here, "node_modules")],
  absWorkingDir: here,
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  write: false,
});

const bundled = Object.entries(Object.values(metafile.outputs)[0].inputs)
  .filter(([path, input]) => path.startsWith("node_modules/") && input.bytesInOutput > 0)
  .map(([path]) => path.split("/")[1]);
const licences = [...new Set(bundled)].sort().map((name) => {
  const read = (file) => readFileSync(join(here, "node_modules", name, file), "utf8");
  return `${name} ${JSON.parse(read("package.json")).version}\n\n${read("LICENSE").trim()}\n`;
});

const files = { "page.min.js": outputFiles[0].text, LICENSE: licences.join("\n\n") };
for (const [name, text] of Object.entries(files)) {
  const path = join(here, "../io/report/bundle", name);
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date: run "node report/bundle.js"`);
    process.exitCode = 1;
  }
}
