import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { repoPath } from "../support/paths.mjs";

for (const name of ["perfold.wasm", "perfold-small.wasm"]) {
  test(`${name} has no imports`, () => {
    const module = new WebAssembly.Module(readFileSync(repoPath("build", name)));
    assert.deepEqual(WebAssembly.Module.imports(module), []);
  });
}

test("perfold-graph.js is at most 75 KB gzipped", (t) => {
  const { length } = gzipSync(readFileSync(repoPath("build/web/perfold-graph.js")));
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 75_000, `${length} bytes`);
});

test("perfold-graph.js is ASCII, so the encoding of its host page does not matter", () => {
  assert.ok(readFileSync(repoPath("build/web/perfold-graph.js")).every((byte) => byte < 128));
});
