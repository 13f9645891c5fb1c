// What the bundler (web/scripts/bundle.mjs) makes of imports that are not code.

/** Minified text. */
declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.gz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

/** A WebAssembly module, gzipped and then written in base64. */
declare module "packed:*" {
  const packed: string;
  export default packed;
}

/** The bundled source of engine/worker.ts. */
declare module "source:worker" {
  const source: string;
  export default source;
}

/** True in perfold-graph.js, which loads its rarely used parts from the files beside it. */
declare const LOADS_BESIDE: boolean;
