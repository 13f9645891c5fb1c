// Usage: node fold-wasm.mjs PROFILE
// Does what `perfold fold` does, with the npm package.
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { readProfile } from "../../build/npm/package/index.js";

const input = createReadStream(process.argv[2], { highWaterMark: 1 << 20 });
const profile = await readProfile(input, { keep: [] });
await pipeline(profile.chunks({ format: "folded" }), process.stdout);
