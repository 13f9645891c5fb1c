// How esbuild is set up for every product. src/assets.d.ts declares the imports that it adds.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import zopfli from "@gfx/zopfli";
import * as esbuild from "esbuild";

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const readText = (path) => readFileSync(fromRoot(path), "utf8");

const MODULES = {
  full: () => readFileSync(fromRoot("build/perfold.wasm")),
  small: () => readFileSync(fromRoot("build/perfold-small.wasm")),
  // zstddec ships libzstd's WebAssembly only as a string in its script. Every module starts AGFzbQ.
  zstd: () => {
    const script = readText("web/node_modules/zstddec/dist/zstddec-stream.mjs");
    return Buffer.from(script.match(/AGFzbQ[\w+/=]+/)[0], "base64");
  },
};

/** Gzip comes before base64, whose shifting alignment would hide the repeats from it. */
export async function pack(name) {
  // Zopfli is slow, and saves 6%: it is for the one module that has a size limit.
  const compress = name === "small" ? zopfli.gzipAsync : gzipSync;
  return Buffer.from(await compress(MODULES[name](), { numiterations: 5 })).toString("base64");
}

/** The comment that a product must carry for a library that is inside it. */
export function licenceOf(name) {
  return `/*! Includes ${name}.\n${readText(`web/node_modules/${name}/LICENSE`).trim()}\n*/\n`;
}

function textImports(namespace, textOf) {
  return {
    name: namespace,
    setup(build) {
      const filter = new RegExp(`^${namespace}:`);
      build.onResolve({ filter }, ({ path }) => ({ namespace, path: path.replace(filter, "") }));
      build.onLoad({ namespace, filter: /./ }, async ({ path }) => ({
        contents: await textOf(path),
        loader: "text",
      }));
    },
  };
}

const cssAsText = {
  name: "css",
  setup(build) {
    build.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const css = await esbuild.build({
        entryPoints: [path],
        bundle: true,
        minify: true,
        write: false,
      });
      return { contents: css.outputFiles[0].text.trim(), loader: "text" };
    });
  },
};

export function bundle(entries, { loadsBeside = false, ...options }) {
  return esbuild.build({
    absWorkingDir: fromRoot("web"),
    entryPoints: entries,
    bundle: true,
    minify: true,
    target: "es2022",
    legalComments: "none",
    define: { LOADS_BESIDE: String(loadsBeside) },
    loader: { ".gz": "binary" },
    plugins: [
      cssAsText,
      textImports("packed", pack),
      textImports("source", (name) => classicScript(`src/engine/${name}.ts`)),
    ],
    ...options,
  });
}

export async function classicScript(entry, options = {}) {
  const { outputFiles } = await bundle([entry], { format: "iife", write: false, ...options });
  return outputFiles[0].text;
}
