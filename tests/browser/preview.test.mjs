// What the graph shows between a zoom and the worker's answer to it.
import assert from "node:assert/strict";
import { pageTest, tempFile } from "./driver.mjs";

/** Runs in the page. Questions to the worker wait in `held` until each is called. */
function holdQuestions() {
  const { postMessage } = Worker.prototype;
  globalThis.held = [];
  Worker.prototype.postMessage = function (message) {
    const send = () => postMessage.call(this, message);
    if (message.args?.[0] === "graph") held.push(send);
    else send();
  };
}

async function answerNext(tab) {
  await tab.page.waitForFunction(() => held.length > 0);
  await tab.page.evaluate(() => held.shift()());
}

/** The picture after really zooming to each frame in turn, and then back to the whole graph. */
async function finishedPictures(tab, labels) {
  await tab.openExample();
  const pictures = {};
  for (const label of labels) {
    await tab.clickFrame(label);
    pictures[label] = await tab.painted();
  }
  await tab.press("Escape");
  pictures.all = await tab.painted();
  await tab.page.evaluate(holdQuestions);
  return pictures;
}

const click = async (tab, label) => tab.page.mouse.click(...(await tab.pointOf(label)));

pageTest("a zoom in or out is painted before the worker answers", async (tab) => {
  const finished = await finishedPictures(tab, ["worker_1"]);
  assert.notDeepEqual(finished.worker_1, finished.all);
  await click(tab, "worker_1");
  assert.deepEqual(await tab.painted(), finished.worker_1);
  await answerNext(tab);
  await tab.idle();
  await tab.page.keyboard.press("Escape");
  assert.deepEqual(await tab.painted(), finished.all);
});

pageTest("a late answer does not take the graph back to an earlier zoom", async (tab) => {
  const finished = await finishedPictures(tab, ["main", "load_documents"]);
  await click(tab, "main");
  await click(tab, "load_documents");
  await answerNext(tab);
  await tab.page.waitForFunction(() => held.length > 0);
  assert.deepEqual(await tab.painted(), finished.load_documents);
});

pageTest("a zoom scrolls to callees that were too narrow for its preview", async (tab) => {
  const stack = (prefix, depth) => Array.from({ length: depth }, (_, i) => prefix + i).join(";");
  const target = `${stack("caller", 50)};target`;
  const text = `${target} 200\n${target};${stack("callee", 40)} 1\nother 3000\n`;
  await tab.drop(tempFile("deep.folded", text));
  await tab.graph.evaluate((scroller) => scroller.scrollTo(0, -scroller.scrollHeight));
  await tab.idle();
  await tab.clickFrame("target");
  assert.equal(await tab.graph.evaluate((scroller) => scroller.scrollTop), -48 * 19);
});
