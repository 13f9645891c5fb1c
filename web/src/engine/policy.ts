import { PerfoldError } from "./errors.ts";

/** The event is queued at about the same time as the failure that it explains. */
const VIOLATION_DELAY_MS = 50;

export interface Permission {
  /** What is being tried, as in "does not let perfold start its worker". */
  readonly action: string;
  readonly directive: "connect-src" | "script-src" | "worker-src";
  readonly source: string;
}

/**
 * Browsers report a blocked worker, script or request as a bare failure. This rejects with the
 * directive that is missing if a Content-Security-Policy was the cause, and else with `otherwise`.
 */
export async function underPolicy<Result>(
  { action, directive, source }: Permission,
  attempt: () => Promise<Result>,
  otherwise: (error: unknown) => PerfoldError,
): Promise<Result> {
  let blocked = false;
  const listener = (event: SecurityPolicyViolationEvent) => {
    blocked ||= event.disposition === "enforce" && event.effectiveDirective.startsWith(directive);
  };
  globalThis.document?.addEventListener("securitypolicyviolation", listener);
  try {
    return await attempt();
  } catch (error) {
    await new Promise((resolve) => setTimeout(resolve, VIOLATION_DELAY_MS));
    if (!blocked) throw otherwise(error);
    throw new PerfoldError(
      "csp",
      `This page's Content-Security-Policy does not let perfold ${action}. Add ${source} to its ${directive} directive.`,
      { directive: `${directive} ${source}` },
    );
  } finally {
    globalThis.document?.removeEventListener("securitypolicyviolation", listener);
  }
}

/** How a policy names the place that `url` is at. */
export function policySource(url: URL): string {
  if (url.origin === "null" || url.protocol === "blob:") return url.protocol;
  return url.origin === globalThis.location?.origin ? "'self'" : url.origin;
}
