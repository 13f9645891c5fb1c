import { pathToFileURL } from "node:url";
import { launchDesktopChromium } from "../support/browser.mjs";
import { packagePath } from "../support/packages.mjs";

import { untilBrowserSettles } from "./measure.mjs";

const PATIENCE_MS = 300_000;

/** Runs in the page. speedscope puts a profile's name in the title as it starts to draw it. */
function watchFirstPaint() {
  window.firstPaint = new Promise((resolve, reject) => {
    let start;
    window.addEventListener("change", () => (start = performance.now()), { capture: true });
    window.alert = (message) => reject(new Error(`speedscope: ${message}`));
    const afterPaint = () => setTimeout(() => resolve(performance.now() - start));
    new MutationObserver(() => {
      if (document.title.endsWith(" - speedscope")) requestAnimationFrame(afterPaint);
    }).observe(document.querySelector("title"), { childList: true });
  });
}

/** Milliseconds from choosing the file to the first paint, in a browser of its own. */
export async function speedscopeFirstPaint(path) {
  const browser = await launchDesktopChromium();
  const timer = setTimeout(() => browser.close(), PATIENCE_MS);
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(packagePath("speedscope/dist/release/index.html")).href);
    await page.evaluate(watchFirstPaint);
    await untilBrowserSettles();
    await page.setInputFiles("input[type=file]", path, { timeout: PATIENCE_MS });
    return await page.evaluate(() => window.firstPaint);
  } finally {
    clearTimeout(timer);
    await browser.close();
  }
}
