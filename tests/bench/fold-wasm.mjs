// Usage: node fold-wasm.mjs PROFILE
// Does what `perfold fold` does, with the npm package, reading as docs/embedding.md advises.
import { openSync, readSync, writeFileSync } from "node:fs";
import { readProfile } from "../../build/npm/package/node.js";

const STANDARD_OUTPUT = 1;

async function* chunksOf(path) {
  const file = openSync(path);
  const buffer = new Uint8Array(1 << 17);
  for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
    yield buffer.subarray(0, size);
  }
}

const profile = await readProfile(chunksOf(process.argv[2]), { keep: [] });
profile.write({ format: "folded" }, (chunk) => writeFileSync(STANDARD_OUTPUT, chunk));
