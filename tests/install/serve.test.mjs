import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { repoPath, scratchFolder } from "../support/paths.mjs";

const site = join(scratchFolder(), "site");
mkdirSync(site);
writeFileSync(join(site, "index.html"), "the page");
writeFileSync(join(site, "../beside.txt"), "not for the web");

async function startServer(context, port) {
  const server = spawn(process.execPath, [repoPath("core/packaging/serve.mjs"), site, port]);
  context.after(() => server.kill());
  const [greeting] = await once(server.stdout, "data");
  return new URL(`${greeting}`.match(/http:\S+/)[0]);
}

test("serves the page on 127.0.0.1, and nothing outside its folder", async (context) => {
  const url = await startServer(context, "0");
  assert.equal(url.hostname, "127.0.0.1");
  assert.equal(await (await fetch(url)).text(), "the page");
  const [response] = await once(get(url, { path: "/../beside.txt" }), "response");
  assert.equal(response.resume().statusCode, 404);
});

test("takes another port when the one asked for is in use", async (context) => {
  const first = await startServer(context, "0");
  const second = await startServer(context, first.port);
  assert.notEqual(second.port, first.port);
  assert.equal(await (await fetch(second)).text(), "the page");
});
