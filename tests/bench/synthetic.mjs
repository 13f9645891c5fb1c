// Made-up profiles that defeat caching. They are the same on every run.
import { closeSync, openSync, writeSync } from "node:fs";
import { madeOnce } from "./inputs.mjs";

const SAMPLES_PER_WRITE = 10_000;

function frameLine(address, symbol) {
  const offset = (address % 4096).toString(16);
  return `\t${address.toString(16).padStart(16)} ${symbol}+0x${offset} (/opt/app/server)\n`;
}

/** `frameAt(sample, level)` gives a frame's line; level 0 is the leaf. */
function synthesize(name, samples, depth, frameAt) {
  const sampleText = (sample) => {
    const frames = Array.from({ length: depth }, (_, level) => frameAt(sample, level));
    const time = (1000 + sample / 1000).toFixed(6);
    return `server  4711  ${time}:    1000000 cpu-clock: \n${frames.join("")}\n`;
  };
  return madeOnce(name, `synthetic/${name}.txt`, (path) => {
    const file = openSync(path, "w");
    for (let first = 0; first < samples; first += SAMPLES_PER_WRITE) {
      const batch = Array.from({ length: SAMPLES_PER_WRITE }, (_, i) => sampleText(first + i));
      writeSync(file, batch.join(""));
    }
    closeSync(file);
  });
}

/** Visits each number below a million once, in no helpful order: the factor is coprime to ten. */
const scatter = (number) => (number * 738_219) % 1_000_000;
const digit = (number, place) => Math.floor(number / 10 ** place) % 10;

export function worstCases() {
  const uniqueAddress = (sample, level) => 0x400000 + sample * 16 + level;
  return [
    // Every address is new, though the functions and 10,000 stacks recur.
    synthesize("no-line-repeats", 200_000, 12, (sample, level) =>
      frameLine(uniqueAddress(sample, level), `step_${level}_${digit(scatter(sample), level % 4)}`),
    ),
    synthesize("no-name-repeats", 100_000, 12, (sample, level) =>
      frameLine(uniqueAddress(sample, level), `function_${scatter(sample)}_${level}`),
    ),
    synthesize("million-stacks", 1_000_000, 6, (sample, level) => {
      const choice = digit(scatter(sample), level);
      return frameLine(0x400000 + level * 1000 + choice * 50, `step_${level}_${choice}`);
    }),
  ];
}
