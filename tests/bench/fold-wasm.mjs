// Usage: node fold-wasm.mjs PROFILE
// Does what `perfold fold` does, with the npm package, reading as docs/embedding.md advises.
import { openSync, readSync, writeFileSync } from "node:fs";
import { readProfile } from "../../build/npm/package/node.js";

const STANDARD_OUTPUT = 1;

const file = openSync(process.argv[2]);
const profile = await readProfile((buffer) => readSync(file, buffer), { keep: [] });
profile.write({ format: "folded" }, (chunk) => writeFileSync(STANDARD_OUTPUT, chunk));
