// What the manual names must exist: files, headings, pages and make targets.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { repoPath } from "../support/paths.mjs";
import { sh } from "../support/shell.mjs";
import { PAGES, readPage } from "./pages.mjs";

const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

function localLinks({ path, prose }) {
  return captures(prose.replace(/`[^`]*`/g, ""), /\]\(([^)\s]+)\)/g)
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [file, anchor] = link.split("#");
      return { link, anchor, file: file ? join(dirname(path), file) : path };
    });
}

/** As GitHub derives them from the headings. */
function anchorsOf(file) {
  return captures(readPage(file).prose.toLowerCase(), /^#+ (.*)/gm).map((heading) =>
    heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"),
  );
}

function isBroken({ file, anchor }) {
  return !existsSync(repoPath(file)) || (anchor && !anchorsOf(file).includes(anchor));
}

test("every link leads to a file and a heading", () => {
  const broken = PAGES.flatMap((page) =>
    localLinks(page)
      .filter(isBroken)
      .map(({ link }) => `${page.path}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test("the README links to every page", () => {
  const [readme, ...manual] = PAGES;
  const linked = localLinks(readme).map((link) => link.file);
  const unlisted = manual.map((page) => page.path).filter((path) => !linked.includes(path));
  assert.deepEqual(unlisted, []);
});

test("every make target that the manual names exists", () => {
  const rules = sh("make --print-data-base --question help || true", { cwd: repoPath() });
  const targets = captures(rules, /^([\w./-]+):/gm);
  const unknown = PAGES.flatMap(({ path, prose, blocks }) => {
    const code = [...captures(prose, /`([^`]*)`/g), ...blocks.map((block) => block.code)];
    return captures(code.join("\n"), /(?:^|\$ |&& |sudo )make ([a-z][\w./-]*)(?<!-NAME)(?=\s|$)/gm)
      .filter((target) => !targets.includes(target))
      .map((target) => `${path}: make ${target}`);
  });
  assert.deepEqual(unknown, []);
});
