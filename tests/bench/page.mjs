// Measures the page in Chromium, on one profile in plain text:
//   node tests/bench/page.mjs [--json] [--runs N] [--first-paint-only] [--gigabytes N] PROFILE
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { untilIdle } from "../browser/in-page.mjs";
import { dropFiles, launchDesktopChromium } from "../support/browser.mjs";
import { repoPath } from "../support/paths.mjs";

import { median, untilBrowserSettles } from "./measure.mjs";

const ACTIONS = 9;

/** Runs in the page. Notes when the user last acted, and when the page had answered. */
function installClock() {
  const clock = { acted: 0, handled: 0, painted: 0, repainted: 0, longestStall: 0 };
  globalThis.clock = clock;
  for (const type of ["drop", "click", "pointermove", "input", "change"]) {
    addEventListener(type, () => Object.assign(clock, { acted: performance.now() }), true);
  }
  addEventListener("pointermove", () => Object.assign(clock, { handled: performance.now() }));
  const { fillRect } = CanvasRenderingContext2D.prototype;
  let painting = false;
  CanvasRenderingContext2D.prototype.fillRect = function (x, y, width, height) {
    if (!painting && this.canvas.parentNode?.classList.contains("graph")) {
      painting = true;
      queueMicrotask(() => {
        // Drawing is deferred until the pixels are wanted, and the time must include it.
        createImageBitmap(this.canvas, 0, 0, 1, 1);
        painting = false;
        clock.repainted = performance.now();
        clock.painted ||= clock.repainted;
      });
    }
    fillRect.call(this, x, y, width, height);
  };
  let tick = performance.now();
  const watch = setInterval(() => {
    if (clock.acted) clock.longestStall = Math.max(clock.longestStall, performance.now() - tick);
    tick = performance.now();
    if (clock.painted) clearInterval(watch);
  }, 4);
}

async function withPage(use) {
  const browser = await launchDesktopChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(600_000);
    await page.addInitScript(installClock);
    await page.goto(pathToFileURL(repoPath("build/web/index.html")).href);
    await page.evaluate(untilIdle);
    await untilBrowserSettles();
    return await use(page);
  } finally {
    await browser.close();
  }
}

async function drop(page, files) {
  const outcome = page.locator("perfold-graph").evaluate(
    (graph) =>
      new Promise((done, fail) => {
        graph.addEventListener("perfold-load", ({ detail }) => done(detail.bytes));
        graph.addEventListener("perfold-error", ({ detail }) => fail(detail));
      }),
  );
  await page.evaluate(untilIdle);
  await dropFiles(
    page,
    files.map((file) => resolve(file)),
  );
  const bytes = await outcome;
  await page.evaluate(untilIdle);
  const { acted, painted, longestStall } = await page.evaluate(() => clock);
  return { bytes, paintMs: painted - acted, longestStall };
}

/** Milliseconds from dropping the file on a new browser until its graph is painted. */
export function dropToFirstPaint(profile) {
  return withPage(async (page) => (await drop(page, [profile])).paintMs);
}

/** The median time from the input that `act` makes until `answer`, a field of the clock. */
async function latency(page, act, answer = "painted") {
  const times = [];
  await page.evaluate(untilIdle);
  for (let i = 0; i < ACTIONS; i++) {
    await page.evaluate(() => Object.assign(clock, { painted: 0, handled: 0 }));
    await act(i);
    await page.evaluate(untilIdle);
    const time = await page.evaluate((key) => clock[key] - clock.acted, answer);
    if (time < 0) throw new Error(`the page did not answer: ${act}`);
    times.push(time);
  }
  return median(times);
}

async function interactions(page) {
  const area = await page.getByRole("application").boundingBox();
  const rowY = (depth) => area.y + area.height - 19 * depth - 9;
  const hover = (i) => page.mouse.move(area.x + (area.width * (i + 1)) / 11, rowY(i % 3));
  const hover_ms = await latency(page, hover, "handled");
  // To a thread's frame and back to the whole graph, the two zooms with the most to lay out.
  const zoom = (i) => page.mouse.click(area.x + area.width / 2, rowY(1 - (i % 2)));
  const zoom_ms = await latency(page, zoom);
  await page.keyboard.press("Escape");
  const zoom_detail_ms = await latency(page, zoom, "repainted");
  await page.keyboard.press("Escape");

  const search = page.getByRole("searchbox");
  const search_ms = await latency(page, (i) => search.fill(`${"aeioustrn"[i]}.*[a-m]`));
  await search.fill("");

  await page.locator("summary", { hasText: "Threads" }).click();
  const busiest = page.locator(".choices input").first();
  const thread_filter_ms = await latency(page, () => busiest.click());
  await busiest.click();

  const to = page.getByLabel("To, in seconds");
  const duration = Number(await to.getAttribute("placeholder"));
  const time_range_ms = await latency(page, async (i) => {
    await to.fill(`${(duration * (i + 1)) / (ACTIONS + 1)}`);
    await to.press("Enter");
  });
  return { zoom_ms, zoom_detail_ms, hover_ms, search_ms, thread_filter_ms, time_range_ms };
}

async function digest(stream) {
  const hash = createHash("sha256");
  for await (const chunk of stream) hash.update(chunk);
  return hash.digest("hex");
}

async function exportEqualsCommand(page, profile) {
  const event = await page.locator("select[aria-label=Event]").inputValue();
  const hasFamily = await page
    .locator("perfold-graph")
    .evaluate(({ ledger }, family) => ledger.events[0].family === family, event);
  await page.locator("summary", { hasText: "Export" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Folded stacks" }).click();
  const exported = await digest(createReadStream(await (await download).path()));
  const options = hasFamily ? [] : [`--event-filter=${event}`];
  const command = spawn(repoPath("build/perfold"), ["fold", "-q", ...options, profile]);
  return exported === (await digest(command.stdout));
}

/** One input of at least that size, which is the profile over and over, so it takes no disk. */
async function bigLoadSeconds(page, profile, gigabytes) {
  const copies = Math.ceil((gigabytes * 1e9) / statSync(profile).size);
  await page.locator("perfold-graph").evaluate((graph, count) => {
    const repeat = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      graph.load(new Blob(Array(count).fill(event.dataTransfer.files[0])));
    };
    addEventListener("drop", repeat, true);
  }, copies);
  const { bytes, paintMs } = await drop(page, [profile]);
  if (bytes < gigabytes * 1e9) throw new Error(`only ${bytes} bytes were read`);
  return paintMs / 1000;
}

async function measure(profile, options) {
  const loads = [];
  let rest = {};
  for (let run = 0; run < Number(options.runs ?? 3); run++) {
    await withPage(async (page) => {
      loads.push(await drop(page, [profile]));
      if (run > 0 || options["first-paint-only"]) return;
      const export_equal = await exportEqualsCommand(page, profile);
      rest = { ...(await interactions(page)), export_equal };
    });
  }
  if (options.gigabytes) {
    rest.big_load_s = await withPage((page) => bigLoadSeconds(page, profile, options.gigabytes));
  }
  return {
    first_paint_ms: median(loads.map((load) => load.paintMs)),
    longest_stall_ms: median(loads.map((load) => load.longestStall)),
    ...rest,
  };
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      json: { type: "boolean" },
      runs: { type: "string" },
      gigabytes: { type: "string" },
      "first-paint-only": { type: "boolean" },
    },
  });
  if (positionals.length !== 1) throw new Error("name one profile, in plain text");
  const figures = await measure(positionals[0], values);
  const lines = Object.entries(figures).map(
    ([name, value]) => `${name.padEnd(18)}${value.toFixed?.(1) ?? value}`,
  );
  console.log(values.json ? JSON.stringify(figures) : lines.join("\n"));
  if (figures.export_equal === false) process.exitCode = 1;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) await main();
