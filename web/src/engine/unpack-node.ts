// Takes the place of unpack.ts under Node, which needs 70 ms to load Response and its streams.
// Nothing is downloaded there, so the bundler does not compress the module either.
declare const Buffer: { from(text: string, encoding: "base64"): Uint8Array<ArrayBuffer> };

export async function unpack(packed: string): Promise<BufferSource> {
  return Buffer.from(packed, "base64");
}
