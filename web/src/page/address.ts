/** Browsers ignore, or refuse, a page that rewrites its address on every pointer move. */
const WRITE_DELAY_MS = 100;

type Method = "pushState" | "replaceState";

/** The URL fragment and the history behind the Back button. */
export class Address {
  #pending?: { timer: number; method: Method; fragment: string };

  constructor(navigated: () => void) {
    addEventListener("popstate", () => {
      this.#forget();
      navigated();
    });
  }

  /** A step that Back undoes. It takes milliseconds, so it waits for `settle` or the delay. */
  push(fragment: string): void {
    this.#flush();
    if (fragment !== location.hash.slice(1)) this.#schedule("pushState", fragment);
  }

  /** A change to the present step. */
  replace(fragment: string): void {
    this.#flushStep();
    this.#forget();
    this.#schedule("replaceState", fragment);
  }

  /** The graph has been painted, so a new step no longer holds it up. */
  settle(): void {
    setTimeout(() => this.#flushStep());
  }

  #flushStep(): void {
    if (this.#pending?.method === "pushState") this.#flush();
  }

  #schedule(method: Method, fragment: string): void {
    this.#pending = { method, fragment, timer: setTimeout(() => this.#flush(), WRITE_DELAY_MS) };
  }

  #flush(): void {
    if (this.#pending) history[this.#pending.method](null, "", urlWith(this.#pending.fragment));
    this.#forget();
  }

  #forget(): void {
    clearTimeout(this.#pending?.timer);
    this.#pending = undefined;
  }
}

function urlWith(fragment: string): URL {
  return Object.assign(new URL(location.href), { hash: fragment });
}
