// Joins the modules, scripts, style, example and licences into one page.
// Usage: node web/assemble.js BUILD LICENCES PAGE, from the project's root.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

const [built, licenceFolder, target] = process.argv.slice(2);
const MODULES = resolve("report/node_modules");
const { build } = createRequire(resolve("report/package.json"))("esbuild");

const read = (...path) => readFileSync(join(...path), "utf8");
const pack = (name) => gzipSync(readFileSync(join(built, name)), { level: 9 }).toString("base64");

/** A script, and the packages from which it has taken code. */
async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    nodePaths: [MODULES],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    ...options,
  });
  const packages = Object.entries(Object.values(metafile.outputs)[0].inputs)
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([path]) => path.match(/(?<=node_modules\/)[^/]+/) ?? []);
  return { text: outputFiles[0].text, packages };
}

const worker = await bundle("web/app/worker.js", {
  alias: { "precisio-runtime": resolve(built, "plain/module.js") },
});
const embedded = join(built, "embedded.json");
writeFileSync(
  embedded,
  JSON.stringify({
    worker: worker.text,
    plain: pack("plain.wasm"),
    fused: pack("fused.wasm"),
    example: read("examples/wine.csv"),
  }),
);
const main = await bundle("web/app/main.js", { alias: { "precisio-embedded": resolve(embedded) } });

const version = read("include/precisio.h").match(/PRECISIO_VERSION "(.*)"/)[1];
const licences = [
  [`Precisio ${version}`, read("LICENSE")],
  ["The wine example", read("examples/README.md").split("## Credit")[1]],
  ...readdirSync(licenceFolder).map((name) => [name, read(licenceFolder, name)]),
  ...[...new Set([...worker.packages, ...main.packages])]
    .sort()
    .map((name) => [name, read(MODULES, name, "LICENSE")]),
]
  .map(([name, text]) => `${name}\n\n${text.trim()}\n`)
  .join("\n\n");

const parts = {
  style: `<style>\n${read("io/report/page/page.css")}${read("web/app/style.css")}</style>`,
  licences: licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
  script: `<script>\n${main.text}</script>`,
};
mkdirSync(dirname(target), { recursive: true });
writeFileSync(
  target,
  read("web/app/index.html").replace(/<!-- (\w+) -->/g, (_, name) => parts[name]),
);
