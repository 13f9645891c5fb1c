// svg, html and export, in the programs that read them.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { launchChromium } from "../support/browser.mjs";
import { packagePath, requirePackage } from "../support/packages.mjs";
import { repoPath } from "../support/paths.mjs";
import {
  assertFails,
  FOLDED,
  file,
  folder,
  HOSTILE_NAMES,
  hostile,
  lines,
  output,
  profile,
  RELEASE,
  run,
  sample,
  spawnInFolder,
  twoEvents,
} from "./command.mjs";

const MARKUP = HOSTILE_NAMES[0];
let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

async function open(name) {
  const page = await browser.newPage({ viewport: { width: 1300, height: 700 } });
  await page.goto(pathToFileURL(join(folder, name)).href);
  return page;
}

/** Evaluates XPath on the graph with xmllint, which also checks that it is well formed. */
function query(args, xpath, options) {
  const input = output(["svg", ...args], options);
  const result = spawnInFolder("xmllint", ["--nonet", "--xpath", `string(${xpath})`, "-"], {
    input,
  });
  assert.equal(result.status, 0, result.stderr);
  return result.stdout.trim();
}

const frame = (name) => `//*[@data-pf-name="${name}"]`;
const box = (name, attribute) => `${frame(name)}/*[local-name()="rect"]/@${attribute}`;

for (const [flags, xpath, expected] of [
  ["", `concat(${box("main", "x")}, " ", ${box("main", "width")})`, "482.0 708.0"],
  ["--width 520", box("main", "width"), "300.0"],
  ["--fluid", "/*/@width", "100%"],
  ["--height 24", box("main", "height"), "23.0"],
  ["--total 200", box("main", "width"), "354.0"],
  ["--minwidth 15%", `count(${frame("vfs_read")})`, "0"],
  ["--minwidth 15", `count(${frame("vfs_read")})`, "1"],
  ["--title T --subtitle S", 'concat(//*[@id="title"], //*[@id="subtitle"])', "TS"],
  ["--notes N", '//*[local-name()="desc"]', "N"],
  ["--fonttype Mono --fontsize 10", 'concat(/*/@font-family, " ", /*/@font-size)', "Mono 10.0"],
  [
    "--fontwidth 0.5 --nametype Symbol:",
    "concat(/*/@data-letter, /*/@data-name-type)",
    "6.0000Symbol:",
  ],
  ["--countname bytes", `contains(${frame("main")}, "60 bytes")`, "true"],
  ["-i", `${box("main", "y")} > ${box("server", "y")}`, "true"],
  ["--reverse", `${box("render", "y")} > ${box("loop", "y")}`, "true"],
  ["--flamechart", box("server", "x"), "10.0"],
  ["--no-javascript", 'count(//*[local-name()="script"])', "0"],
  [
    "--search-color #010203 --uicolor #040506",
    "concat(/*/@data-highlight, /*/@fill)",
    "rgb(1,2,3)rgb(4,5,6)",
  ],
  ["--stroke-color #070809", '//*[@id="frames"]/@stroke', "rgb(7,8,9)"],
  ["--bgcolors #0a0b0c", "//@stop-color", "rgb(10,11,12)"],
]) {
  test(`svg ${flags}`, () => {
    assert.equal(query([...flags.split(" ").filter(Boolean), profile], xpath), expected);
  });
}

test("each colouring gives a graph of its own, and the same one every time", () => {
  const draw = (...flags) => output(["svg", ...flags, profile]);
  const choices = ["--deterministic", "--hash", "--random", "--colordiffusion", "--color=mem"];
  const graphs = choices.map((flag) => draw(flag));
  assert.equal(new Set(graphs).size, choices.length);
  assert.equal(draw("--random"), graphs[2]);
  const leftovers = ["--no-sort", "--pretty-xml", "--truncate-text-right", "--encoding=utf-8"];
  assert.equal(draw(...leftovers), graphs[0]);
});

test("two weight columns are a comparison, whose hues --negate swaps", () => {
  const input = lines("main;grew 10 30", "main;shrank 30 10");
  const fill = (name, ...flags) => query(flags, box(name, "fill"), { input });
  assert.notEqual(fill("grew"), fill("shrank"));
  assert.equal(fill("grew", "--negate"), fill("shrank"));
});

test("--cp reads and extends palette.map", () => {
  file("palette.map", "main->rgb(1,2,3)\n");
  assert.equal(query(["--cp", profile], box("main", "fill")), "rgb(1,2,3)");
  const map = readFileSync(join(folder, "palette.map"), "utf8");
  assert.match(map, /^main->rgb\(1,2,3\)$/m);
  assert.match(map, /^render->rgb\(/m);
});

test("--nameattr adds links but no script", () => {
  file("attributes", lines("main\thref=main.html", 'loop\thref=javascript:x\tg_extra=onclick="x"'));
  const graph = output(["svg", "--nameattr=attributes", profile]);
  assert.match(graph, /href="main\.html"/);
  assert.doesNotMatch(graph, /javascript:x|onclick/);
});

test("the SVG zooms and searches in Chromium", async () => {
  const page = await open(file("graph.svg", output(["svg", profile])));
  const rect = (name) => page.locator(`[data-pf-name="${name}"] rect`).first();
  const width = (name) => rect(name).evaluate((each) => Math.round(each.getBBox().width));
  await rect("main").click();
  assert.equal(await width("main"), 1180);
  assert.equal(await rect("loop").isVisible(), false);
  await page.locator("#unzoom").click();
  assert.equal(await width("main"), 708);

  page.once("dialog", (dialog) => dialog.accept("^(parse|loop)$"));
  await page.locator("#search").click();
  assert.match(await page.locator("#matched").textContent(), /70\.0%/);
  assert.equal(await rect("loop").getAttribute("fill"), "rgb(230,0,230)");
});

test("hostile names stay text in the SVG, which also loads as an image", async () => {
  const args = [hostile, "--title", MARKUP, "--notes", "]]>--><x>"];
  assert.equal(query(args, '//*[@id="title"]'), MARKUP);
  const page = await open(file("hostile.svg", output(["svg", ...args])));
  await page.locator('[data-pf-name^="<script>"]').click();
  assert.ok((await page.locator("#details").textContent()).includes(MARKUP));
  assert.equal(await page.locator('[data-pf-name="]]>&amp<!--"]').count(), 1);
  assert.equal(await page.evaluate(() => window.hacked), undefined);

  const host = await open(file("image.html", '<img src="hostile.svg">'));
  assert.equal(await host.evaluate(() => document.images[0].naturalWidth), 1200);
});

/** Opens the page that the command writes, and returns what the viewer exports as folded text. */
async function foldedByPage(args) {
  output([...args, "-o", "page.html"], { program: RELEASE });
  const page = await open("page.html");
  await page.waitForSelector('perfold-graph[data-state="ready"]');
  assert.equal(await page.evaluate(() => window.hacked), undefined);
  const exported = async (graph) => (await graph.export("folded")).text();
  return page.locator("perfold-graph").evaluate(exported);
}

test("html opens on what fold writes for the same options", async () => {
  assert.equal(await foldedByPage(["html", "--title", MARKUP, profile]), FOLDED);
  const guest = file("guest.txt", sample("a;b", { prefix: "VM:  500 VCPU:000 " }) + sample("c"));
  for (const args of [
    ["--event-filter=page-faults", "--weight=samples", twoEvents],
    ["--only-comm=server", "--time=1,3", "--hide=^main$", "--collapse-recursion", "--tid", profile],
    ["--only-cpu=0", "--base=vfs_read", "--kernel", profile],
    ["--only-vm=host", guest],
    ["--focus", '="window', hostile],
  ]) {
    assert.equal(await foldedByPage(["html", ...args]), output(["fold", ...args]), args.join(" "));
  }
});

test("diff --format html holds both profiles", async () => {
  const files = [file("old", "a;b 1\na;gone 3\n"), file("new", "a;b 8\n")];
  assert.equal(await foldedByPage(["diff", "--format=html", ...files]), "a;b 1 8\na;gone 3 0\n");
  const page = await open("page.html");
  await page.waitForSelector('perfold-graph[data-state="ready"]');
  assert.equal(await page.locator(".heading").textContent(), "old → new");
});

test("html finds an installed viewer, and says how to get a missing one", () => {
  mkdirSync(join(folder, "prefix/bin"), { recursive: true });
  const program = join(folder, "prefix/bin/perfold");
  copyFileSync(RELEASE, program);
  assertFails(run(["html", profile], { program }), 1, /make web/);
  mkdirSync(join(folder, "prefix/share/perfold"), { recursive: true });
  copyFileSync(repoPath("build/web/index.html"), join(folder, "prefix/share/perfold/index.html"));
  assert.match(output(["html", profile], { program }), /id="perfold-profile"/);
});

test("the speedscope file follows speedscope's schema, and has the same stacks", () => {
  const schemaPath = packagePath("speedscope/dist/release/file-format-schema.json");
  const Ajv = requirePackage("ajv");
  const validate = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(schemaPath, "utf8")));
  const exported = (input) => {
    output(["export", input, "-o", "out.json"]);
    const document = JSON.parse(readFileSync(join(folder, "out.json"), "utf8"));
    assert.ok(validate(document), JSON.stringify(validate.errors));
    return document;
  };
  assert.ok(exported(hostile).shared.frames.some(({ name }) => name === MARKUP));
  const { shared, profiles } = exported(profile);
  const [{ samples, weights }] = profiles;
  const names = (stack) => stack.map((index) => shared.frames[index].name).join(";");
  assert.equal(lines(...samples.map((stack, i) => `${names(stack)} ${weights[i]}`).sort()), FOLDED);
});

test("the pprof file is gzipped", () => {
  const message = gunzipSync(output(["export", profile], { encoding: "buffer" }));
  assert.ok(message.includes("vfs_read"));
});
