// Lays the npm package out in build/npm/package. Usage: node package.mjs VERSION
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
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
function decodersApart(extension) {
  const apart = ({ kind, path }) =>
    kind === "dynamic-import"
      ? { path: `./decoders/${basename(path, ".ts")}${extension}`, external: true }
      : null;
  return { name: "decoders", setup: (build) => build.onResolve({ filter: /./ }, apart) };
}

const nodeEntries = {
  node: "src/api/index.ts",
  "decoders/gzip": "src/engine/gzip.ts",
  "decoders/zstd-code": "src/engine/zstd-code.ts",
};
for (const [format, extension] of Object.entries({ esm: ".js", cjs: ".cjs" })) {
  await bundle(nodeEntries, {
    format,
    platform: "node",
    outdir: folder,
    outExtension: { ".js": extension },
    plugins: [decodersApart(extension)],
    // For an uncaught error, Node prints the whole line that threw it.
    lineLimit: 200,
    // Test runners such as Jest give CommonJS no import().
    supported: { "dynamic-import": format === "esm" },
  });
}

const manifest = { ...JSON.parse(readText("web/npm/package.json")), version };
writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
writeFileSync(`${folder}/NOTICE`, licenceOf("pako") + licenceOf("zstddec"));
copyFileSync(fromRoot("LICENSE"), `${folder}/LICENSE`);
copyFileSync(fromRoot("web/npm/README.md"), `${folder}/README.md`);
for (const name of readdirSync(fromRoot("build/web")).filter((name) => name.endsWith(".js"))) {
  copyFileSync(fromRoot(`build/web/${name}`), `${folder}/${name}`);
}
