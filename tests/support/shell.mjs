import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

/**
 * Runs a bash script as a user would, outside any `make`, and returns its output. The first
 * command that fails fails the test. `env` adds variables; other options go to `spawnSync`.
 */
export function sh(script, { env, ...options } = {}) {
  const { MAKEFLAGS, MAKELEVEL, MFLAGS, NODE_TEST_CONTEXT, ...inherited } = process.env;
  const result = spawnSync("bash", ["-e", "-o", "pipefail", "-c", script], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    env: { ...inherited, ...env },
    ...options,
  });
  const detail = `${result.error ?? ""}${result.stdout?.slice(-2000)}${result.stderr}`;
  assert.equal(result.status, 0, `${script}\nended with ${result.status}:\n${detail}`);
  return result.stdout;
}
