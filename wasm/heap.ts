// Reads and writes the module's memory. Struct layouts come from schema.c, with each field's name
// in camel case.
import { PerfoldError } from "../web/src/engine/errors.ts";
import type { Exports, Pointer } from "./exports.ts";

const PAGE_BYTES = 65536;
/** Each growth costs a garbage collection, while memory costs nothing until it is touched. */
const SPARE_BYTES = 16 << 20;
const SCHEMA_ROW_BYTES = 12;

interface Field {
  readonly type: string;
  readonly offset: number;
}

export interface Layout {
  readonly size: number;
  readonly fields: Map<string, Field>;
}

/** What a browser shows in place of bytes that are not UTF-8. */
export const REPLACEMENT = "\ufffd";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export class Heap {
  readonly c: Exports;
  /** Both are made again whenever the memory grows. */
  bytes: Uint8Array<ArrayBuffer>;
  data: DataView;
  #usedBytes: number;
  readonly #layouts = new Map<string, Layout>();
  /** The bytes behind text that decoding changed, so that a caller can hand that text back. */
  readonly #originals = new Map<string, Uint8Array>();

  static async open(module: WebAssembly.Module, limitBytes: number): Promise<Heap> {
    const instance = await WebAssembly.instantiate(module).catch((error: unknown) => {
      throw error instanceof RangeError ? outOfMemory("this browser has left") : error;
    });
    return new Heap(instance, limitBytes);
  }

  private constructor(
    instance: WebAssembly.Instance,
    readonly limitBytes: number,
  ) {
    this.c = instance.exports as unknown as Exports;
    this.c._initialize();
    this.bytes = new Uint8Array(this.c.memory.buffer);
    this.data = new DataView(this.c.memory.buffer);
    this.#usedBytes = this.bytes.length;
    this.#readSchema();
  }

  #readSchema(): void {
    let fields = new Map<string, Field>();
    for (let row = this.c.wasm_schema(); this.word(row); row += SCHEMA_ROW_BYTES) {
      const name = this.cString(this.word(row));
      const type = this.cString(this.word(row + 4));
      const number = this.word(row + 8);
      if (type === "struct") {
        fields = new Map();
        this.#layouts.set(name, { size: number, fields });
      } else {
        const camelCase = name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
        fields.set(camelCase, { type, offset: number });
      }
    }
  }

  layout(struct: string): Layout {
    return this.#layouts.get(struct) as Layout;
  }

  /** New memory, which is never given back: `wishedBytes` if the limit allows, else less. */
  grow(neededBytes: number, wishedBytes = neededBytes): { start: Pointer; size: number } {
    const start = this.#usedBytes;
    const left = this.limitBytes - start;
    const size = wholePages(Math.max(neededBytes, Math.min(wishedBytes, left / 2)));
    if (size > left) throw outOfMemory(`the limit of ${mebibytes(this.limitBytes)}`);
    if (start + size > this.bytes.length) this.#extend(Math.min(size + SPARE_BYTES, left) + start);
    this.#usedBytes += size;
    return { start, size };
  }

  #extend(totalBytes: number): void {
    try {
      this.c.memory.grow(Math.floor((totalBytes - this.bytes.length) / PAGE_BYTES));
    } catch {
      throw outOfMemory(`the ${mebibytes(this.bytes.length)} that this device allows`);
    }
    this.bytes = new Uint8Array(this.c.memory.buffer);
    this.data = new DataView(this.c.memory.buffer);
  }

  word(at: Pointer): number {
    return this.data.getUint32(at, true);
  }

  cString(at: Pointer): string {
    return decoder.decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
  }

  lacksBytesOf(text: string): boolean {
    return text.includes(REPLACEMENT) && !this.#originals.has(text);
  }

  encode(text: string): Uint8Array {
    return this.#originals.get(text) ?? encoder.encode(text);
  }

  /** The bytes of a pf_slice, until the memory next grows. */
  slice(at: Pointer): Uint8Array {
    const start = this.word(at);
    return this.bytes.subarray(start, start + this.word(at + 4));
  }

  setSlice(at: Pointer, start: Pointer, length: number): void {
    this.data.setUint32(at, start, true);
    this.data.setUint32(at + 4, length, true);
  }

  #decode(slice: Pointer): string {
    const bytes = this.slice(slice);
    const text = decoder.decode(bytes);
    if (text.includes(REPLACEMENT)) this.#originals.set(text, bytes.slice());
    return text;
  }

  /** `type` is a struct's name or a field's type in schema.c. */
  read<Value>(type: string, at: Pointer): Value {
    return this.#reader(type)(at) as Value;
  }

  #reader(type: string): (at: Pointer) => unknown {
    switch (type) {
      case "bool":
        return (at) => this.bytes[at] !== 0;
      case "i32":
        return (at) => this.data.getInt32(at, true);
      case "u32":
        return (at) => this.word(at);
      case "u64":
        return (at) => this.word(at) + this.word(at + 4) * 2 ** 32;
      case "bigint":
        return (at) => this.data.getBigUint64(at, true);
      case "f64":
        return (at) => this.data.getFloat64(at, true);
      case "text":
        return (at) => this.#decode(at);
      default:
        return (at) => this.#readStruct(type, at);
    }
  }

  #readStruct(struct: string, at: Pointer): object {
    const value: Record<string, unknown> = {};
    for (const [name, { type, offset }] of this.layout(struct).fields) {
      value[name] = this.read(type, at + offset);
    }
    return value;
  }

  /** Fills `column` with one numeric field, such as `["total", "weight"]`, of an array of structs. */
  column<Column extends Float64Array | Uint32Array>(
    column: Column,
    struct: string,
    array: Pointer,
    path: readonly string[],
  ): Column {
    const stride = this.layout(struct).size;
    let type = struct;
    let at = array;
    for (const name of path) {
      const field = this.layout(type).fields.get(name) as Field;
      type = field.type;
      at += field.offset;
    }
    const read = this.#reader(type);
    for (let i = 0; i < column.length; i++) column[i] = read(at + i * stride) as number;
    return column;
  }
}

function wholePages(bytes: number): number {
  return Math.ceil(bytes / PAGE_BYTES) * PAGE_BYTES;
}

function mebibytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20)} MiB`;
}

function outOfMemory(limit: string): PerfoldError {
  return new PerfoldError(
    "memory",
    `The profile needs more memory than ${limit}. Fold it with the perfold command first, and open the result.`,
    { command: "perfold fold profile.txt -o profile.folded" },
  );
}
