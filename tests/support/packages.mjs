// The npm tools are pinned once, in web/package.json, where Node would not look from tests/.
import { createRequire } from "node:module";
import { repoPath } from "./paths.mjs";

/** Loads a package or one of its files: `requirePackage("playwright-core")`. */
export const requirePackage = createRequire(repoPath("web/package.json"));

/** The path of a file in a package: `packagePath("axe-core/axe.min.js")`. */
export function packagePath(file) {
  return repoPath("web/node_modules", file);
}
