// Lays the npm package out in build/npm/package. Usage: node package.mjs VERSION
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { bundle, fromRoot, licenceOf, readText } from "./bundle.mjs";

const [version] = process.argv.slice(2);
const folder = fromRoot("build/npm/package");

const layout = {
  format: "esm",
  splitting: true,
  outdir: folder,
  chunkNames: "chunks/[name]-[hash]",
};
await bundle(["src/api/index.ts", "src/api/element.ts"], layout);
// Each further file to load costs Node a millisecond, so these two have no chunks.
for (const [format, name] of [
  ["esm", "node.js"],
  ["cjs", "node.cjs"],
]) {
  await bundle(["src/api/index.ts"], { format, platform: "node", outfile: `${folder}/${name}` });
}

const manifest = { ...JSON.parse(readText("web/npm/package.json")), version };
writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
writeFileSync(`${folder}/NOTICE`, licenceOf("pako") + licenceOf("zstddec"));
copyFileSync(fromRoot("LICENSE"), `${folder}/LICENSE`);
copyFileSync(fromRoot("web/npm/README.md"), `${folder}/README.md`);
for (const name of readdirSync(fromRoot("build/web")).filter((name) => name.endsWith(".js"))) {
  copyFileSync(fromRoot(`build/web/${name}`), `${folder}/${name}`);
}
