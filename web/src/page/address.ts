/** Browsers ignore, or refuse, a page that rewrites its address on every pointer move. */
const REWRITE_DELAY_MS = 100;

/** The URL fragment and the history behind the Back button. */
export class Address {
  #rewrite?: { timer: number; fragment: string };

  constructor(navigated: () => void) {
    addEventListener("popstate", () => {
      this.#forgetRewrite();
      navigated();
    });
  }

  /** A step that Back undoes. */
  push(fragment: string): void {
    this.#flush();
    if (fragment !== location.hash.slice(1)) history.pushState(null, "", urlWith(fragment));
  }

  /** A change to the present step. */
  replace(fragment: string): void {
    this.#forgetRewrite();
    this.#rewrite = { fragment, timer: setTimeout(() => this.#flush(), REWRITE_DELAY_MS) };
  }

  #flush(): void {
    if (this.#rewrite) history.replaceState(null, "", urlWith(this.#rewrite.fragment));
    this.#forgetRewrite();
  }

  #forgetRewrite(): void {
    clearTimeout(this.#rewrite?.timer);
    this.#rewrite = undefined;
  }
}

function urlWith(fragment: string): URL {
  return Object.assign(new URL(location.href), { hash: fragment });
}
