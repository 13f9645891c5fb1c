// Usage: node workload.mjs SECONDS
// Something to record: compiling JSON schemas gives deep and varied stacks of JIT and V8 frames.
import { requirePackage } from "../support/packages.mjs";

const Ajv = requirePackage("ajv");
const schema = requirePackage("speedscope/dist/release/file-format-schema.json");

const end = Date.now() + Number(process.argv[2]) * 1000;
while (Date.now() < end) new Ajv({ strict: false }).compile(structuredClone(schema))({});
