// Takes the place of gzip.ts under Node, where a short program would notice pako's start-up.
import type { Inflater } from "./decode.ts";

export async function gzipInflater(): Promise<Inflater> {
  return (await import("./gzip.ts")).gzipInflater();
}
