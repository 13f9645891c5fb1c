// Real recordings, printed under random fields and options, against perf's scripting API.
// LIVE_SEED and LIVE_LAYOUTS choose other and more layouts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { randomNumbers } from "../support/random.mjs";
import { CUT_NAME, expectedStacks, recordThreads, samplesOf } from "./oracle.mjs";
import { parseFolded, perfold, script, unlessRecordable } from "./perf.mjs";

const FIRST_SEED = Number(process.env.LIVE_SEED ?? 1);
const LAYOUTS = Number(process.env.LIVE_LAYOUTS ?? 8);

// With no id after them, "12345" and "x [003]" would print just as an id and a cpu do.
const NAMES = [
  "Worker 2",
  "1234",
  "cafe",
  "1/2 [003] x",
  "a: 1.5: b:",
  "# main",
  "semi;colon",
  "(paren) +0x1",
  "two\nlines",
  "",
  CUT_NAME,
];

const CPU = ["-e", "cpu-clock", "-F", "1500", "--sample-cpu"];
const FAULTS = ["-e", "page-faults", "-c", "3", "-d", "--data-page-size", "--code-page-size"];
const FAULT_FIELDS = ["addr", "data_src", "data_page_size", "code_page_size"];
const SYSCALLS = "syscalls:sys_enter_getppid,syscalls:sys_enter_munmap";

// Each kind has its options for `perf record`, and the fields that only it can print.
const KINDS = {
  "frame pointers": { options: [...CPU, "-g", "--switch-events"], fields: ["cpu"] },
  DWARF: { options: [...CPU, "--call-graph", "dwarf,2048"], fields: ["cpu"] },
  "no call chains": { options: CPU, fields: ["cpu", "insn", "insnlen"] },
  "two events": { options: [...CPU, "-e", "page-faults/period=5/", "-g"], fields: ["cpu"] },
  "page faults": { options: [...FAULTS, "-g"], fields: FAULT_FIELDS },
  "page faults with no call chains": { options: FAULTS, fields: FAULT_FIELDS },
  registers: { options: [...CPU, "-g", "--intr-regs", "--user-regs"], fields: ["iregs", "uregs"] },
  "context switches": { options: ["-e", "sched:sched_switch", "-g"], fields: ["cpu", "trace"] },
  "system calls": { options: ["-e", SYSCALLS, "-g"], fields: ["cpu", "trace"] },
};

const ALWAYS = ["ip", "sym"];
const USUALLY = ["comm", "tid", "time", "event", "dso"];
const SOMETIMES = ["pid", "period", "symoff", "misc", "flags"];
// Not "round": it stops perf from sorting records, so samples get other names.
const SHOWN = ["task", "mmap", "switch", "lost", "namespace"];
const OPTIONS = ["--header", "--ns", "--reltime", ...SHOWN.map((kind) => `--show-${kind}-events`)];

function randomLayout(seed, kind) {
  const random = randomNumbers(seed);
  const some = (items, share) => items.filter(() => random() < share);
  const fields = [...ALWAYS, ...some(USUALLY, 0.8), ...some([...SOMETIMES, ...kind.fields], 0.5)];
  return { fields: new Set(fields), options: ["-F", fields.join(), ...some(OPTIONS, 0.3)] };
}

function checkLayout(data, samples, { fields, options }) {
  const allEvents = fields.has("event") ? ["--event-frame", "--event-filter=*"] : [];
  try {
    const folded = perfold(["fold", "--strict", ...allEvents], script(data, options));
    assert.deepEqual(parseFolded(folded), expectedStacks(samples, fields));
  } catch (error) {
    assert.fail(`perf script ${options.join(" ")}\n${error.message}`);
  }
}

for (const [index, [name, kind]] of Object.entries(KINDS).entries()) {
  test(`${name}, in any layout`, { skip: unlessRecordable(kind.options[1]) }, () => {
    const data = recordThreads(kind.options, NAMES, 6);
    const samples = samplesOf(data);
    const sampled = NAMES.filter((comm) => samples.some((sample) => sample.comm === comm));
    assert.ok(sampled.length > NAMES.length / 2, `only ${sampled} have samples`);
    for (let seed = FIRST_SEED; seed < FIRST_SEED + LAYOUTS; seed++) {
      checkLayout(data, samples, randomLayout(seed * 100 + index, kind));
    }
  });
}
