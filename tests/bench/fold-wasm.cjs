// Usage: node fold-wasm.cjs PROFILE [--sync]
// Does what `perfold fold` does, with the npm package, reading as docs/embedding.md advises. With
// --sync the file is read on the same thread.
const { openSync, read, readSync, writeFileSync } = require("node:fs");
const { readProfile } = require("../../build/npm/package/node.cjs");

const STANDARD_OUTPUT = 1;

const file = openSync(process.argv[2]);
const fillNow = (buffer) => readSync(file, buffer);
const fillLater = (buffer) =>
  new Promise((resolve, reject) => {
    read(file, { buffer }, (error, size) => (error ? reject(error) : resolve(size)));
  });
const fill = process.argv[3] === "--sync" ? fillNow : fillLater;

readProfile(fill, { keep: [] }).then((profile) =>
  profile.write({ format: "folded" }, (chunk) => writeFileSync(STANDARD_OUTPUT, chunk)),
);
