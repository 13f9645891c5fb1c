// Compiles each WebAssembly module once, for all the graphs of a page.
import packedCore from "packed:core";
import { loadBeside } from "./beside.ts";
import { messageOf, PerfoldError } from "./errors.ts";
import { underPolicy } from "./policy.ts";

declare global {
  /** Set by perfold-zstd.js. */
  var perfoldZstd: string;
}

async function compile(packed: string): Promise<WebAssembly.Module> {
  const gzipped = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const bytes = await new Response(
    gzipped.stream().pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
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
function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

export const coreModule = once(() => compile(packedCore));

export const zstdModule = once(async () => {
  if (LOADS_BESIDE) {
    await loadBeside("perfold-zstd.js");
    return compile(globalThis.perfoldZstd);
  } else {
    return compile((await import("packed:zstd")).default);
  }
});
