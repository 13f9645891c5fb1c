// Builds the programs in programs/ and writes the profiles that perf would print for them.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { repoPath, scratchFolder } from "../support/paths.mjs";

export const PERFOLD = process.env.PERFOLD ?? repoPath("build/asan/perfold");
export const LOAD_ADDRESS = 0x55d0c0a00000;

const scratch = scratchFolder();
export const newFolder = () => mkdtempSync(join(scratch, "case-"));
export const tool = (command, ...args) => execFileSync(command, args, { encoding: "utf8" });
export const hex = (number) => number.toString(16);

function codeSegment(path) {
  const load = /LOAD +(\S+) +(\S+) +\S+ +\S+ +(\S+) R E/.exec(tool("readelf", "-lW", path));
  const [offset, address, size] = load.slice(1).map(Number);
  return { offset, address, size };
}

/** Compiles a program, and makes a stripped copy of it and a separate debug file. */
export function build({ prefix = "", compiler = "cc", source = "app.c", flags = ["-pie"] } = {}) {
  const folder = newFolder();
  const [path, stripped, debug] = ["app", "stripped", "app.debug"].map((f) => join(folder, f));
  const common = ["-O2", "-g", "-fPIE", "-Wl,--build-id", `-DPREFIX=${prefix}`];
  tool(compiler, ...common, ...flags, repoPath("tests/symbols/programs", source), "-o", path);
  tool("objcopy", "--only-keep-debug", path, debug);
  tool("objcopy", "--strip-all", `--add-gnu-debuglink=${debug}`, path, stripped);

  const symbols = tool("nm", path);
  const code = codeSegment(path);
  const address = (name) => Number(`0x${new RegExp(`^(\\w+) . ${name}$`, "m").exec(symbols)[1]}`);
  const offset = (name) => address(name) - code.address + code.offset;
  const buildId = /Build ID: (\w+)/.exec(tool("readelf", "-n", path))[1];
  return { path, stripped, debug, buildId, code, address, offset };
}

export function install(file, ...pathParts) {
  const target = join(...pathParts);
  mkdirSync(dirname(target), { recursive: true });
  copyFileSync(file, target);
  return target;
}

export const byBuildId = ({ buildId }) => `.build-id/${buildId.slice(0, 2)}/${buildId.slice(2)}`;

export const frame = (address, dso, symbol = "[unknown]") =>
  `\t${hex(address).padStart(16)} ${symbol} (${dso})\n`;

function prefixOf({ vm, pid = 4121 }) {
  const guest = vm ? `VM:${String(vm).padStart(5)} VCPU:000 ` : "";
  return `${guest}app ${String(pid).padStart(5)} [001] 812.000100:`;
}

export const sample = (frames, who = {}) =>
  `${prefixOf(who)}          1 cycles: \n${frames.join("")}\n`;

/** The record of `app`'s code being mapped at LOAD_ADDRESS. */
export function mmapRecord(app, path, { pid = 4121, vm, buildId = app.buildId } = {}) {
  const page = (number) => number - (number % 4096);
  const start = `0x${hex(LOAD_ADDRESS + page(app.code.address))}`;
  const range = `${start}(0x${hex(page(app.code.size) + 8192)}) @ 0x${hex(page(app.code.offset))}`;
  const identity = buildId ? `<${buildId}>` : "fe:00 1234 0";
  const record = `PERF_RECORD_MMAP2 ${pid}/${pid}: [${range} ${identity}]: r-xp ${path}`;
  return `${prefixOf({ vm, pid })} ${record}\n`;
}

/** LeakSanitizer 14 can misjudge the thread-local data of a library loaded late, and crash. */
export const SANITIZER_SETTINGS = { ASAN_OPTIONS: "intercept_tls_get_addr=0" };

/** Runs perfold with an empty home, unless one is given. It must succeed, and not hang. */
export function perfold(args, input, env = {}) {
  const options = { input, encoding: "utf8", timeout: 30_000 };
  const environment = { ...SANITIZER_SETTINGS, HOME: newFolder(), ...env };
  const result = spawnSync(PERFOLD, args, { ...options, env: environment });
  assert.equal(result.status, 0, result.error?.message ?? result.stderr);
  return result;
}

export const fold = (args, input, env) => perfold(["fold", ...args], input, env);
