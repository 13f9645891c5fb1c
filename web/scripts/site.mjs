// Builds build/web: the page as one file, and perfold-graph.js with the files that go beside it.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { classicScript, fromRoot, licenceOf, pack, readText } from "./bundle.mjs";
import { graphScript } from "./smallest.mjs";

async function page() {
  const code = licenceOf("pako") + licenceOf("zstddec") + (await classicScript("src/page/main.ts"));
  // These can occur only in strings and patterns, and would end the script element early.
  const script = code.replace(/<(?=\/script|!--)/gi, "\\x3c");
  const values = {
    "%SCRIPT%": script,
    "%SCRIPT_HASH%": createHash("sha256").update(script).digest("base64"),
  };
  return readText("web/src/page/index.html").replace(/%SCRIPT(_HASH)?%/g, (key) => values[key]);
}

/** A script that leaves a WebAssembly module where src/engine/modules.ts looks for it. */
function moduleScript(name, packed) {
  return `globalThis[Symbol.for("perfold.${name}")]="${packed}";\n`;
}

const files = {
  "perfold-graph.js": await graphScript(),
  "perfold-panels.js": await classicScript("src/panels/main.ts"),
  "perfold-full.js": moduleScript("full", pack("core")),
  "perfold-zstd.js": licenceOf("zstddec") + moduleScript("zstd", pack("zstd")),
  "index.html": await page(),
};

mkdirSync(fromRoot("build/web"), { recursive: true });
for (const [name, text] of Object.entries(files))
  writeFileSync(fromRoot(`build/web/${name}`), text);
