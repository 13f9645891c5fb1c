// How esbuild is set up for every product. src/assets.d.ts declares the imports that it adds.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import zopfli from "@gfx/zopfli";
import * as esbuild from "esbuild";

// Zopfli's own handlers would print its whole source for any error in the build.
process.removeAllListeners("uncaughtException").removeAllListeners("unhandledRejection");

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const readText = (path) => readFileSync(fromRoot(path), "utf8");

const PACKED = {
  worker: () => classicScript("src/engine/worker.ts"),
  full: () => readFileSync(fromRoot("build/perfold.wasm")),
  small: () => readFileSync(fromRoot("build/perfold-small.wasm")),
  // zstddec ships libzstd's WebAssembly only as a string in its script. Every module starts AGFzbQ.
  zstd: () => {
    const script = readText("web/node_modules/zstddec/dist/zstddec-stream.mjs");
    return Buffer.from(script.match(/AGFzbQ[\w+/=]+/)[0], "base64");
  },
};

/**
 * Gzip comes before base64, whose shifting alignment would hide the repeats from it. Zopfli is slow
 * and saves 6%, so it is for the one script that has a size limit.
 */
export async function pack(name, { smallest = false } = {}) {
  const core = smallest ? PACKED.small : PACKED.full;
  const bytes = await (name === "core" ? core : PACKED[name])();
  const gzipped = smallest ? await zopfli.gzipAsync(bytes, { numiterations: 5 }) : gzipSync(bytes);
  return Buffer.from(gzipped).toString("base64");
}

/** The comment that a product must carry for a library that is inside it. */
export function licenceOf(name) {
  return `/*! Includes ${name}.\n${readText(`web/node_modules/${name}/LICENSE`).trim()}\n*/\n`;
}

function packedImports(options) {
  const namespace = "packed";
  return {
    name: namespace,
    setup(build) {
      build.onResolve({ filter: /^packed:/ }, ({ path }) => ({
        namespace,
        path: path.split(":")[1],
      }));
      build.onLoad({ namespace, filter: /./ }, async ({ path }) => ({
        contents: await pack(path, options),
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
    plugins: [cssAsText, packedImports({ smallest: loadsBeside })],
    ...options,
  });
}

export async function classicScript(entry, options = {}) {
  const { outputFiles } = await bundle([entry], { format: "iife", write: false, ...options });
  return outputFiles[0].text;
}
