/** The bytes of a module that the bundler gzipped and wrote in base64. */
export function unpack(packed: string): Promise<BufferSource> {
  const letters = atob(packed);
  const gzipped = new Blob([new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i))]);
  return new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
