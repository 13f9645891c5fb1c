// The example recording, read here without perfold, so that tests can work out the right numbers.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { repoPath } from "../support/paths.mjs";

export const EXAMPLE = repoPath("web/src/page/example/example.perf.gz");
export const exampleText = gunzipSync(readFileSync(EXAMPLE)).toString();

const HEADER = /^(.+?) +\d+\/(\d+) +\[(\d+)\] +([\d.]+): +(\d+) +(\S+): $/;
const records = exampleText.trimEnd().split("\n\n");
const microseconds = (seconds) => Math.round(seconds * 1e6);
export const startSeconds = Number(HEADER.exec(records[0].split("\n")[0])[4]);

export const allSamples = records.map((record) => {
  const [header, ...lines] = record.split("\n");
  const [, comm, tid, cpu, time, period, event] = HEADER.exec(header);
  const frames = lines.map((line) => line.trim().split(" ")[1]).reverse();
  return {
    text: `${record}\n\n`,
    comm,
    tid: Number(tid),
    cpu: Number(cpu),
    seconds: (microseconds(time) - microseconds(startSeconds)) / 1e6,
    weight: Number(period),
    event,
    stack: [comm.replaceAll(" ", "_"), ...frames],
  };
});

export const cpuSamples = allSamples.filter(({ event }) => event === "cpu-clock");
export const faultSamples = allSamples.filter(({ event }) => event === "page-faults");

export const through = (name, samples = cpuSamples) =>
  samples.filter(({ stack }) => stack.includes(name));
export const endingIn = (name, samples = cpuSamples) =>
  samples.filter(({ stack }) => stack.at(-1) === name);
export const ofThread = (name, samples = cpuSamples) => samples.filter(({ comm }) => comm === name);
export const between = (from, to, samples = cpuSamples) =>
  samples.filter(({ seconds }) => seconds >= from && seconds < to);

/** How the page writes a number of samples, and their share. */
export const count = (samples) => samples.length.toLocaleString("en-US");
export const percent = (part, whole = cpuSamples) =>
  `${((100 * part.length) / whole.length).toFixed(1)}%`;

export function folded(samples, reshape = (stack) => stack) {
  const weights = new Map();
  for (const { stack, weight } of samples) {
    const line = reshape(stack).join(";");
    weights.set(line, (weights.get(line) ?? 0) + weight);
  }
  const lines = [...weights.keys()].sort();
  return lines.map((line) => `${line} ${weights.get(line)}\n`).join("");
}
