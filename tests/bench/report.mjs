// Markdown, ready for docs/performance.md. A figure that was not measured is NaN.
const orNotRun = (format) => (value) => (Number.isNaN(value) ? "not run" : format(value));
const threeDigits = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

export const duration = orNotRun((seconds) =>
  seconds < 1 ? `${threeDigits(seconds * 1000)} ms` : `${threeDigits(seconds)} s`,
);
export const megabytes = orNotRun((bytes) => `${threeDigits(bytes / 1e6)} MB`);
export const times = orNotRun((ratio) => `${threeDigits(ratio)}×`);
export const percent = orNotRun((share) => `${(Math.floor(share * 1000) / 10).toFixed(1)}%`);

export function printTable(title, header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const rule = `|${"---|".repeat(header.length)}`;
  console.log([`### ${title}`, "", line(header), rule, ...rows.map(line), ""].join("\n"));
}

function target(what, goal, measured, format, isMet) {
  const verdict = isMet ? "met" : "**missed**";
  return [what, goal, format(measured), Number.isNaN(measured) ? "not run" : verdict];
}

/** Rows for the table of targets. */
export const atLeast = (what, measured, bound, format = times) =>
  target(what, `at least ${format(bound)}`, measured, format, measured >= bound);
export const atMost = (what, measured, bound, format = times) =>
  target(what, `at most ${format(bound)}`, measured, format, measured <= bound);
