// A seeded fuzz test: damaged programs must cost names, never samples or the process.
// DAMAGED_FILES asks for more of them.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { randomNumbers } from "../support/random.mjs";
import { build, fold, frame, LOAD_ADDRESS, newFolder, sample } from "./fixtures.mjs";

const FILES = Number(process.env.DAMAGED_FILES ?? 1000);
const FILES_PER_RUN = 250;

function damage(original, random) {
  const below = (limit) => Math.floor(random() * limit);
  const bytes = Buffer.from(original);
  for (let changes = 1 + below(12); changes > 0; ) {
    const at = below(bytes.length);
    // Most zeros are padding, where a change would do nothing.
    if (bytes[at] === 0 && random() < 0.95) continue;
    bytes[at] = [0, 0xff, bytes[at] + 1, below(256)][below(4)];
    changes--;
  }
  return random() < 0.05 ? bytes.subarray(0, below(bytes.length)) : bytes;
}

test("every sample survives a damaged program", () => {
  const programs = [build(), build({ compiler: "clang", flags: ["-pie", "-gdwarf-4"] })];
  const folder = newFolder();
  for (let first = 0; first < FILES; first += FILES_PER_RUN) {
    let input = "";
    for (let seed = first; seed < first + FILES_PER_RUN; seed++) {
      const app = programs[seed % programs.length];
      const path = join(folder, String(seed % FILES_PER_RUN));
      writeFileSync(path, damage(readFileSync(app.path), randomNumbers(seed)));
      const named = frame(LOAD_ADDRESS + app.address("main"), path, "main+0x0");
      input += sample([frame(app.offset("in_inner"), path), named]);
    }
    const { stdout } = fold(["--context"], input);
    const weights = [...stdout.matchAll(/ (\d+)$/gm)].map((match) => Number(match[1]));
    const total = weights.reduce((sum, weight) => sum + weight);
    assert.equal(total, FILES_PER_RUN, `seeds from ${first}`);
    assert.match(stdout, /;inner:app.c:9 /);
    assert.match(stdout, /;\[\d+\] /);
  }
});
