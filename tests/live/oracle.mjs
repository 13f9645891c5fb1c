// What perfold should make of a recording, worked out from perf's scripting API, not its text.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { repoPath } from "../support/paths.mjs";
import { program, record, script } from "./perf.mjs";

const toLatin1 = (text) => Buffer.from(text).toString("latin1");

/** Thirteen ASCII bytes leave room for two of the euro sign's three. */
export const CUT_NAME = toLatin1("price in euro€").slice(0, 15);
const CUT_NAME_STAND_IN = "price in euro??";

const JIT_NAME = "LazyCompile:*hot; loop+0x10 /app/my file.js:7";

/** Records the `threads` program with a thread for each name. */
export function recordThreads(options, names, milliseconds) {
  const hexNames = names.map((name) => Buffer.from(name, "latin1").toString("hex"));
  const command = [program("threads"), String(milliseconds), ...hexNames];
  const { data, stdout } = record(options, command, { JIT_NAME });
  const mapFile = stdout.trim();
  if (mapFile) process.once("exit", () => rmSync(mapFile, { force: true }));
  return data;
}

export function samplesOf(data) {
  // perf's Python binding dies on a name that is not UTF-8, so it reads a copy with a stand-in.
  const copy = `${data}.python`;
  const bytes = readFileSync(data, "latin1");
  writeFileSync(copy, bytes.replaceAll(CUT_NAME, CUT_NAME_STAND_IN), "latin1");
  const lines = script(copy, ["-s", repoPath("tests/live/samples.py")]).split("\n");
  const restore = (_key, value) =>
    typeof value === "string" ? toLatin1(value).replace(CUT_NAME_STAND_IN, CUT_NAME) : value;
  return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line, restore));
}

function frameName({ symbol, dso }, fields) {
  if (symbol) return symbol;
  return fields.has("dso") && dso && dso !== "[unknown]" ? `[${basename(dso)}]` : "[unknown]";
}

function stackOf(sample, fields) {
  const frames = sample.chain.length > 0 ? sample.chain : [sample.leaf];
  const names = frames.map((frame) => frameName(frame, fields)).reverse();
  if (fields.has("comm") && sample.comm) names.unshift(sample.comm.replace(/[ \n]/g, "_"));
  if (fields.has("event")) names.unshift(sample.event);
  return names.map((name) => name.replaceAll(";", ":")).join(";");
}

/** The stacks and weights of all events, as `--event-frame` gives them when these fields print. */
export function expectedStacks(samples, fields) {
  const stacks = new Map();
  for (const sample of samples) {
    const stack = stackOf(sample, fields);
    stacks.set(stack, (stacks.get(stack) ?? 0) + (fields.has("period") ? sample.period : 1));
  }
  return stacks;
}
