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

// Node takes a millisecond for each file and for each 30 KB of code. So its builds are one file
// each, but for the decoders, which few programs need. esbuild cannot split CommonJS by itself.
const DECODERS = { "./gzip.ts": "node-gzip", "packed:zstd": "node-zstd" };
const decodersApart = {
  name: "decoders",
  setup(build) {
    build.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === "dynamic-import" ? { path: `./chunks/${DECODERS[path]}.js`, external: true } : null,
    );
  },
};
const forNode = { platform: "node", outdir: folder, format: "esm" };
await bundle(
  { "chunks/node-gzip": "src/engine/gzip.ts", "chunks/node-zstd": "packed:zstd" },
  forNode,
);
for (const [format, extension] of Object.entries({ esm: ".js", cjs: ".cjs" })) {
  const options = { format, outExtension: { ".js": extension }, plugins: [decodersApart] };
  await bundle({ node: "src/api/index.ts" }, { ...forNode, ...options });
}

const manifest = { ...JSON.parse(readText("web/npm/package.json")), version };
writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
writeFileSync(`${folder}/NOTICE`, licenceOf("pako") + licenceOf("zstddec"));
copyFileSync(fromRoot("LICENSE"), `${folder}/LICENSE`);
copyFileSync(fromRoot("web/npm/README.md"), `${folder}/README.md`);
for (const name of readdirSync(fromRoot("build/web")).filter((name) => name.endsWith(".js"))) {
  copyFileSync(fromRoot(`build/web/${name}`), `${folder}/${name}`);
}
