// How esbuild is set up for every product. src/assets.d.ts declares the imports that it adds.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const readText = (path) => readFileSync(fromRoot(path), "utf8");

const PACKED = {
  core: () => readFileSync(fromRoot("build/perfold.wasm")),
  // zstddec ships libzstd's WebAssembly only as a string in its script. Every module starts AGFzbQ.
  zstd: () => {
    const script = readText("web/node_modules/zstddec/dist/zstddec-stream.mjs");
    return Buffer.from(script.match(/AGFzbQ[\w+/=]+/)[0], "base64");
  },
};

/** Gzip comes before base64, whose shifting alignment would hide the repeats from it. */
export function pack(name, platform = "browser") {
  const bytes = PACKED[name]();
  return (platform === "node" ? bytes : gzipSync(bytes)).toString("base64");
}

export const workerScript = (options) => classicScript("src/engine/worker.ts", options);

/** The comment that a product must carry for a library that is inside it. */
export function licenceOf(name) {
  return `/*! Includes ${name}.\n${readText(`web/node_modules/${name}/LICENSE`).trim()}\n*/\n`;
}

/** `variables` names, for a packed import, the variable that stands in for its text. */
function packedImports(variables = {}) {
  const namespace = "packed";
  return {
    name: namespace,
    setup(build) {
      build.onResolve({ filter: /^packed:/ }, ({ path }) => ({
        namespace,
        path: path.split(":")[1],
      }));
      build.onLoad({ namespace, filter: /./ }, async ({ path }) => {
        if (variables[path]) return { contents: `export default ${variables[path]}` };
        const { platform } = build.initialOptions;
        const contents = path === "worker" ? await workerScript() : pack(path, platform);
        return { contents, loader: "text" };
      });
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

export function bundle(entries, { loadsBeside = false, variables, plugins = [], ...options }) {
  return esbuild.build({
    absWorkingDir: fromRoot("web"),
    entryPoints: entries,
    bundle: true,
    minify: true,
    target: "es2022",
    legalComments: "none",
    define: { LOADS_BESIDE: String(loadsBeside) },
    loader: { ".gz": "binary" },
    plugins: [...plugins, cssAsText, packedImports(variables)],
    ...options,
  });
}

export async function classicScript(entry, options = {}) {
  const { outputFiles } = await bundle([entry], { format: "iife", write: false, ...options });
  return outputFiles[0].text;
}
