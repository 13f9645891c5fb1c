// Times whole processes. A command is an array: the program, then its arguments.
import { spawnSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { repoPath } from "../support/paths.mjs";

export const STOPWATCH = repoPath("build/bench/stopwatch");

/** Node's own settings are left out: NODE_EXTRA_CA_CERTS alone adds 60 ms to each start of it. */
const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("NODE_")),
);

/** A command that runs a bash script, in which `"$1"`, `"$2"`... are `parameters`. */
export function shell(script, ...parameters) {
  return ["bash", "-o", "pipefail", "-c", script, "bash", ...parameters];
}

function spawnOrThrow([program, ...parameters], stdout) {
  const stdio = ["ignore", stdout, "pipe", "pipe"];
  const options = { stdio, env: ENVIRONMENT, encoding: "utf8", maxBuffer: 1 << 30 };
  const result = spawnSync(program, parameters, options);
  if (result.status === 0) return result;
  throw new Error(`${program} ${parameters.join(" ")} failed: ${result.error ?? result.stderr}`);
}

export function outputOf(command) {
  return spawnOrThrow(command, "pipe").stdout;
}

/** The figures from a command that has the stopwatch inside it. Its output is discarded. */
export function readStopwatch(command) {
  const [seconds, kibibytes] = spawnOrThrow(command, "ignore").output[3].split(" ").map(Number);
  return { seconds, peakBytes: kibibytes * 1024 };
}

/** A contender that times `command`, or none if a program in it was not found. */
export function timed(command) {
  return command.includes(undefined) ? undefined : () => readStopwatch([STOPWATCH, ...command]);
}

/** A new Chromium keeps a core busy for its first second, whatever page it shows. */
export const untilBrowserSettles = () => setTimeout(2000);

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Runs each of `contenders`, an object of functions, once a round, so that a change in the
 * machine's load falls on all alike. Gives `{ seconds, peakBytes }` for each: the median time and
 * the highest peak. A contender that is undefined gets NaN, which every ratio then inherits.
 */
export async function race(contenders, rounds) {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, results: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const { run, results } of entries) results.push((await run?.()) ?? {});
  }
  const summarize = (results) => ({
    seconds: median(results.map((result) => result.seconds)),
    peakBytes: Math.max(...results.map((result) => result.peakBytes)),
  });
  return Object.fromEntries(entries.map(({ name, results }) => [name, summarize(results)]));
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
