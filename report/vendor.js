// Bundles the parts of d3 that the page uses into io/report/vendor, with their licences.
// With --check it writes nothing, and fails if the files there are not what it would write.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const ENTRY = `
  export { ascending, extent, group, groups, greatest, least, max, pairs, range, sort, sum } from "d3-array";
  export { axisBottom, axisLeft } from "d3-axis";
  export { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
  export { interpolateRgb } from "d3-interpolate";
  export { scaleLinear, scaleSqrt } from "d3-scale";
  export { pointer, select } from "d3-selection";
  export { zoom, zoomIdentity } from "d3-zoom";`;

const here = import.meta.dirname;
const { outputFiles, metafile } = await build({
  stdin: { contents: ENTRY, resolveDir: here },
  absWorkingDir: here,
  bundle: true,
  minify: true,
  globalName: "d3",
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

const files = { "d3.min.js": outputFiles[0].text, LICENSE: licences.join("\n\n") };
for (const [name, text] of Object.entries(files)) {
  const path = join(here, "../io/report/vendor", name);
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is not what the pinned modules give: run "node report/vendor.js"`);
    process.exitCode = 1;
  }
}
