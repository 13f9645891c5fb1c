// Makes a pf_writer and reads its document.
import { PerfoldError } from "../web/src/engine/errors.ts";
import type { WriteOptions } from "../web/src/engine/types.ts";
import type { Context } from "./answers.ts";
import type { Arena } from "./arena.ts";
import { enumValue, NEED_OUTPUT } from "./constants.ts";
import type { Pointer, Status } from "./exports.ts";
import { check } from "./workspace.ts";

const CHUNK_BYTES = 1 << 18;

type MakeWriter = (workspace: Pointer, out: Pointer) => Status;

function svgOptions({ view, normalize }: Context, options: WriteOptions): Pointer {
  const zoom = view.follow(options.zoom ?? []).node;
  const written = view.arena.struct("pf_svg_options", { ...options, zoom, normalize });
  const problem = view.heap.c.pf_svg_options_problem(written);
  if (problem) throw new PerfoldError("bad-option", view.heap.cString(problem));
  return written;
}

function writerMaker(context: Context, options: WriteOptions): MakeWriter {
  const { heap, arena, pointer: view } = context.view;
  const { c } = heap;
  enumValue(["folded", "svg", "pprof", "speedscope"], options.format);
  if (options.format === "pprof")
    return (workspace, out) => c.pf_writer_pprof(workspace, view, out);
  if (options.format === "speedscope") {
    const title = arena.slices([options.title ?? ""]);
    return (workspace, out) => c.pf_writer_speedscope(workspace, view, title, out);
  }
  if (options.format === "svg") {
    const svg = svgOptions(context, options);
    return (workspace, out) => c.pf_writer_svg(workspace, view, svg, out);
  }
  const folded = arena.struct("pf_folded_options", { normalize: context.normalize });
  return (workspace, out) => c.pf_writer_folded(workspace, view, folded, out);
}

export function viewWriter(context: Context, options: WriteOptions): Pointer {
  return context.scratch.create(writerMaker(context, options), context.view.names.likelyBytes);
}

/** Each chunk lies in the module's memory, and is overwritten by the next. */
export function* readWriter(arena: Arena, writer: Pointer): Generator<Uint8Array<ArrayBuffer>> {
  const { heap } = arena;
  const buffer = arena.take(CHUNK_BYTES);
  const length = arena.take(4);
  for (let status = NEED_OUTPUT; status === NEED_OUTPUT; ) {
    status = heap.c.pf_writer_read(writer, buffer, CHUNK_BYTES, length);
    check(heap, status);
    yield heap.bytes.subarray(buffer, buffer + heap.word(length));
  }
}
