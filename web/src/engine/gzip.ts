// The browser's DecompressionStream stops at the end of the first member, and bgzip and
// `cat a.gz b.gz` write several.
import { inflate, inflateInit2 } from "pako/lib/zlib/inflate.js";
import ZStream from "pako/lib/zlib/zstream.js";
import type { Inflater } from "./decode.ts";

const Z_NO_FLUSH = 0;
const Z_OK = 0;
const Z_STREAM_END = 1;
const Z_BUF_ERROR = -5;
const OUTPUT_BYTES = 1 << 18;
/** zlib's way to ask for the largest window and a gzip header. */
const GZIP_WINDOW_BITS = 15 + 16;

export function gzipInflater(): Inflater {
  const stream = new ZStream();
  const output = new Uint8Array(OUTPUT_BYTES);
  inflateInit2(stream, GZIP_WINDOW_BITS);
  stream.output = output;

  return (input) => {
    stream.input = input;
    stream.avail_in = input.length;
    stream.avail_out = output.length;
    stream.next_in = stream.next_out = 0;
    const status = inflate(stream, Z_NO_FLUSH);
    const ended = status === Z_STREAM_END;
    // pako's inflateReset leaves the window unusable.
    if (ended) inflateInit2(stream, GZIP_WINDOW_BITS);
    else if (status !== Z_OK && status !== Z_BUF_ERROR) throw new Error(stream.msg);
    return { usedBytes: stream.next_in, output: output.subarray(0, stream.next_out), ended };
  };
}
