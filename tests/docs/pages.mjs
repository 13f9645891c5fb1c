// The manual, as prose and fenced blocks.
import { readdirSync, readFileSync } from "node:fs";
import { repoPath } from "../support/paths.mjs";

const FENCED = /^(?: *<!-- not run: (.+) -->\n)? *```(\w*)\n([\s\S]*?)^ *```$/gm;

/** A block is not run if `<!-- not run: REASON -->` stands on the line before it. */
export function readPage(path) {
  const text = readFileSync(repoPath(path), "utf8");
  const blocks = [...text.matchAll(FENCED)].map(({ 1: notRun, 2: language, 3: code, index }) => {
    return { notRun, language, code, line: text.slice(0, index).split("\n").length };
  });
  return { path, text, blocks, prose: text.replace(FENCED, "") };
}

const manual = readdirSync(repoPath("docs")).filter((name) => name.endsWith(".md"));
export const PAGES = ["README.md", ...manual.map((name) => `docs/${name}`)].map(readPage);
