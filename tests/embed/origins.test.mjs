// Other origins, and Content-Security-Policy. Every server here is the test's own, on loopback.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { repoPath } from "../support/paths.mjs";
import { FOLDED, PROFILE } from "../wasm/support.mjs";
import { foldedOf, openHost, problemOf, reaches, serveSite } from "./support.mjs";

const [, POLICY] = readFileSync(repoPath("docs/embedding.md"), "utf8").match(
  /^Content-Security-Policy: (.*)$/m,
);
const FULL_GRAPH = '<perfold-graph src="/profile.zst" search="lex" panels="all"></perfold-graph>';
const routes = { "/profile.zst": execFileSync("zstd", { input: PROFILE }) };
const under = (policy) => ({ routes, headers: { "content-security-policy": policy } });

async function checkEverythingLoads(graph) {
  await reaches(graph, "ready");
  await graph.getByText(/5 samples read/).waitFor();
  assert.equal(await foldedOf(graph), FOLDED);
  assert.match(
    await graph.evaluate(async (element) => (await element.export("svg")).text()),
    /<svg/,
  );
}

test("the script and the files beside it work from another origin, without CORS", async (t) => {
  const other = await serveSite(t);
  const head = `<script src="${other.origin}/perfold-graph.js" defer></script>`;
  const { graph, site } = await openHost(t, FULL_GRAPH, { head, routes });
  await checkEverythingLoads(graph);
  assert.deepEqual(site.requests, ["/", "/profile.zst"]);
});

test("a profile on another origin needs CORS, and the message says so", async (t) => {
  const allowed = { body: PROFILE, headers: { "access-control-allow-origin": "*" } };
  const other = await serveSite(t, { routes: { "/allowed": allowed } });
  const tags = ["allowed", "profile.txt"].map(
    (name) => `<perfold-graph src="${other.origin}/${name}"></perfold-graph>`,
  );
  const { page, graph } = await openHost(t, tags.join(""));
  await reaches(graph, "ready");
  assert.match(
    await problemOf(page.locator("perfold-graph").last()),
    /Access-Control-Allow-Origin/,
  );
});

test("the documented policy is enough, with no violation", async (t) => {
  const watcher =
    'var violations = []; addEventListener("securitypolicyviolation", (e) => violations.push(e.effectiveDirective))';
  const { page, graph } = await openHost(t, `<script src="/watch.js"></script>${FULL_GRAPH}`, {
    ...under(`default-src 'none'; img-src data:; ${POLICY}`),
    routes: { ...routes, "/watch.js": watcher },
  });
  await checkEverythingLoads(graph);
  assert.deepEqual(await page.evaluate("violations"), []);
});

test("the files beside the script get its nonce", async (t) => {
  const head = '<script nonce="abc" src="/perfold-graph.js" defer></script>';
  const policy = POLICY.replace("script-src 'self'", "script-src 'nonce-abc'");
  await checkEverythingLoads((await openHost(t, FULL_GRAPH, { head, ...under(policy) })).graph);
});

const OMISSIONS = {
  "'wasm-unsafe-eval'": /Add 'wasm-unsafe-eval' to its script-src/,
  "worker-src blob:": /Add blob: to its worker-src/,
  "connect-src 'self'": /Add 'self' to its connect-src/,
};

for (const [omitted, message] of Object.entries(OMISSIONS)) {
  test(`without ${omitted}, every graph names what is missing`, async (t) => {
    const body = '<perfold-graph src="/profile.txt"></perfold-graph>'.repeat(2);
    const { page } = await openHost(
      t,
      body,
      under(`default-src 'none'; ${POLICY.replace(omitted, "")}`),
    );
    for (const graph of await page.locator("perfold-graph").all())
      assert.match(await problemOf(graph), message);
  });
}
