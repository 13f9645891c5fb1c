// Loads the scripts that belong beside perfold-graph.js. A script element, unlike fetch() or
// import(), works from file:// and from another origin without CORS.
import { PerfoldError } from "./errors.ts";
import { policySource, underPolicy } from "./policy.ts";

/** Known only while the script first runs. */
const own = globalThis.document?.currentScript as HTMLScriptElement | null | undefined;
/** Client-side navigation changes what a relative `src` resolves to. */
const ownUrl = own?.src;
const loads = new Map<string, Promise<void>>();

function inject(url: URL): Promise<void> {
  const script = document.createElement("script");
  return new Promise<void>((resolve, reject) => {
    script.onload = () => resolve();
    script.onerror = reject;
    script.nonce = own?.nonce ?? "";
    script.crossOrigin = own?.crossOrigin ?? null;
    script.src = url.href;
    document.head.append(script);
  }).finally(() => script.remove());
}

/** Runs a script once. After a failure, the next call tries again. */
export function loadBeside(name: string): Promise<void> {
  const url = new URL(name, ownUrl || document.baseURI);
  const load =
    loads.get(name) ??
    underPolicy(
      { action: `load ${name}`, directive: "script-src", source: policySource(url) },
      () => inject(url),
      () =>
        new PerfoldError(
          "missing-file",
          `${url.href} did not load. Copy ${name} beside perfold-graph.js.`,
        ),
    );
  loads.set(name, load);
  load.catch(() => loads.delete(name));
  return load;
}
