// Unpacks the code that the bundler put inside. Each WebAssembly module is compiled once, for all
// the graphs of a page.
import packedCore from "packed:core";
import { unpack } from "#unpack";
import { loadBeside } from "./beside.ts";
import { messageOf, PerfoldError } from "./errors.ts";
import { underPolicy } from "./policy.ts";

async function compile(packed: string): Promise<WebAssembly.Module> {
  const bytes = await unpack(packed);
  return underPolicy(
    { action: "run WebAssembly", directive: "script-src", source: "'wasm-unsafe-eval'" },
    () => WebAssembly.compile(bytes),
    (error) =>
      new PerfoldError(
        "unsupported",
        `perfold needs WebAssembly with SIMD. Use a current browser. (${messageOf(error)})`,
      ),
  );
}

/** Remembers a success, but not a failure. */
function once(fetchPacked: () => Promise<string>): () => Promise<WebAssembly.Module> {
  let module: Promise<WebAssembly.Module> | undefined;
  return () => {
    module ??= fetchPacked().then(compile);
    module.catch(() => {
      module = undefined;
    });
    return module;
  };
}

async function packedBeside(file: string, name: string): Promise<string> {
  await loadBeside(file);
  return Reflect.get(globalThis, Symbol.for(`perfold.${name}`));
}

/** The core that a profile is first read with. */
export const coreModule = once(async () => packedCore);

/** The core with tables and every writer, for a profile that was read with the small one. */
export const fullModule = once(() => packedBeside("perfold-full.js", "full"));

export const zstdModule = once(() =>
  LOADS_BESIDE
    ? packedBeside("perfold-zstd.js", "zstd")
    : import("./zstd-code.ts").then(({ packed }) => packed),
);
