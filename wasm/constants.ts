// The constants of perfold.h. Each list is an enum, in its order.
import { type ErrorCode, PerfoldError } from "../web/src/engine/errors.ts";

/** Functions return it as -1: compare `result >>> 0`. */
export const NONE = 0xffffffff;
export const NO_ID = -0x80000000;
export const NO_TIME = 0xffffffffffffffffn;
export const OK = 0;
export const NEED_MEMORY = 1;
export const NEED_OUTPUT = 2;
export const ENCODING_HEAD_BYTES = 8;

/** From status -1 downwards. */
export const ERRORS: readonly ErrorCode[] = [
  "bad-option",
  "limit",
  "limit",
  "limit",
  "unsupported",
  "corrupt",
  "no-times",
  "no-times",
];

export const ENCODINGS = [
  "text",
  "gzip",
  "zstd",
  "utf-16le",
  "utf-16be",
  "perf.data",
  "xz",
  "bzip2",
  "zip",
] as const;
export const FORMATS = ["auto", "perf", "folded", "differential", "lock-report", "saved"] as const;
export const WEIGHTS = ["period", "samples", "lock-wait", "off-cpu", "syscall-time"] as const;
export const UNITS = ["samples", "nanoseconds", "events", "unknown"] as const;
export const GROUPINGS = [
  "function",
  "caller",
  "callee",
  "dso",
  "event",
  "comm",
  "process",
  "thread",
  "cpu",
  "vm",
  "vcpu",
] as const;
export const SORTS = ["self", "total", "name", "self-change", "total-change"] as const;
export const LOCK_GROUPINGS = ["caller", "thread", "address"] as const;
/** The PF_KEEP_ flags, from the lowest bit. */
export const DETAILS = ["threads", "cpus", "rows", "waits", "srclines", "addresses"] as const;

export type Encoding = (typeof ENCODINGS)[number];

/** The number of `name` in an enum, whose first value is the default. */
export function enumValue<Name extends string>(names: readonly Name[], name?: Name): number {
  const value = name === undefined ? 0 : names.indexOf(name);
  if (value < 0)
    throw new PerfoldError("bad-option", `"${name}" is not one of ${names.join(", ")}.`);
  return value;
}

export function enumName<Name>(names: readonly Name[], value: number): Name {
  return names[value] as Name;
}

/** The places of the bits that are set, lowest first. */
export function bitsOf(flags: number): number[] {
  return [...Array(32).keys()].filter((bit) => (flags >>> bit) & 1);
}
