import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const STRING_H = /^(mem(chr|cmp|cpy|move|set)|bcmp|strlen)$/;
const COMPILER_SUPPORT =
  /^(_GLOBAL_OFFSET_TABLE_|__stack_chk_\w+|__mem\w+_chk|__cpu_\w+|__[a-z]+[sdt][if]\d?)$/;

function symbols() {
  return execFileSync("nm", ["--portability", "build/libperfold.a"], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.split(" "))
    .filter((fields) => fields.length > 1)
    .map(([name, type]) => ({ name, type }));
}

test("the library needs nothing outside <string.h>", () => {
  const all = symbols();
  const defined = new Set(all.filter(({ type }) => type !== "U").map(({ name }) => name));
  assert.ok(defined.has("pf_profile_feed"));
  const foreign = all
    .map(({ name }) => name)
    .filter((name) => !defined.has(name) && !STRING_H.test(name) && !COMPILER_SUPPORT.test(name));
  assert.deepEqual(foreign, []);
});

test("every global symbol has the library's prefix", () => {
  const strays = symbols().filter(({ name, type }) => /[TRDB]/.test(type) && !/^pfi?_/.test(name));
  assert.deepEqual(strays, []);
});

test("the library has no mutable globals", () => {
  const table = execFileSync("objdump", ["--syms", "build/libperfold.a"], { encoding: "utf8" });
  assert.match(table, / O \.rodata/);
  assert.deepEqual(table.match(/ O (\.t?bss|\.t?data(?!\.rel\.ro)|\*COM\*).*/g), null);
});

test("the example in perfold.h folds its input", () => {
  const header = readFileSync("core/include/perfold.h", "utf8");
  const example = header.match(/^ \* +#include <perfold\.h>.*?(?=^ \*\/)/ms)[0];
  const flags = "-std=c11 -Wall -Wextra -Werror -Icore/include -x c - -x none build/libperfold.a";
  execFileSync("cc", [...flags.split(" "), "-o", "build/header-example"], {
    input: example.replace(/^ \*/gm, ""),
  });
  const sample = "app 12345 1.000000: 7 cycles:\n\t1a work+0x1 (/app)\n\t2b main+0x2 (/app)\n\n";
  const folded = execFileSync("build/header-example", { input: sample + sample, encoding: "utf8" });
  assert.equal(folded, "app;main;work 14\n");
});
