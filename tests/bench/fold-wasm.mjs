// Usage: node fold-wasm.mjs PROFILE
// Does what `perfold fold` does, with the npm package, reading as docs/embedding.md advises.
import { openSync, readSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { readProfile } from "../../build/npm/package/index.js";

async function* chunksOf(path) {
  const file = openSync(path);
  const buffer = new Uint8Array(1 << 17);
  for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
    yield buffer.subarray(0, size);
  }
}

const profile = await readProfile(chunksOf(process.argv[2]), { keep: [] });
await pipeline(profile.chunks({ format: "folded" }), process.stdout);
