// Builds perfold-graph.js, the one script that has a size limit, with tools that are slow but thorough.
import { readFileSync } from "node:fs";
import zopfli from "@gfx/zopfli";
import { minify } from "terser";
import { classicScript, fromRoot, readText, workerScript } from "./bundle.mjs";

// Zopfli's own handlers would print its whole source for any error in the build.
process.removeAllListeners("uncaughtException").removeAllListeners("unhandledRejection");

/** The notice that pako's own minified builds carry. */
const [PAKO_BANNER] = readText("web/node_modules/pako/dist/pako.min.js").match(/^.*\n/);

/** Constants and fields of zlib that nothing outside the worker sees. */
const ZLIB_NAMES =
  /^(Z_\w+|(next|avail|total)_(in|out)|w(bits|size|have|next)|(len|dist)(code|bits|dyn)|n(code|len|dist)|data_type|havedict|adler|dmax|hold|lens|sane|strm)$/;

/** In ASCII, since a script takes the encoding of the page that loads it. */
async function squeeze(code) {
  const options = { ecma: 2022, compress: { passes: 2 }, format: { ascii_only: true } };
  return (await minify(code, options)).code;
}

/** In single quotes, the double quotes of minified code need no escapes. */
function literalOf(code) {
  return `'${code.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;
}

async function packSmallCore() {
  const core = readFileSync(fromRoot("build/perfold-small.wasm"));
  return Buffer.from(await zopfli.gzipAsync(core, { numiterations: 5 })).toString("base64");
}

/**
 * Gzip loses a kilobyte each time that code and base64 alternate, and shares words between pieces
 * of code that lie together. So the two long strings stay out of the minifier, with the base64 first.
 */
export async function graphScript() {
  const variables = { worker: "WORKER", core: "CORE" };
  const code = await squeeze(await classicScript("src/embed.ts", { loadsBeside: true, variables }));
  const worker = await squeeze(await workerScript({ mangleProps: ZLIB_NAMES }));
  const strings = `const CORE="${await packSmallCore()}",WORKER=${literalOf(worker)};`;
  return `${PAKO_BANNER}{${strings}${code}}\n`;
}
