// Usage: node fold-wasm.cjs PROFILE
// Does what `perfold fold` does, with the npm package, reading as docs/embedding.md advises.
const { openSync, readSync, writeFileSync } = require("node:fs");
const { readProfile } = require("../../build/npm/package/node.cjs");

const STANDARD_OUTPUT = 1;

const file = openSync(process.argv[2]);
readProfile((buffer) => readSync(file, buffer), { keep: [] }).then((profile) =>
  profile.write({ format: "folded" }, (chunk) => writeFileSync(STANDARD_OUTPUT, chunk)),
);
