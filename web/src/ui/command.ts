import { button, h } from "./dom.ts";

/** A shell command with a button that copies it. */
export function copyableCommand(command: string): HTMLElement {
  const code = h("code", {}, command);
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    } catch {
      // Plain http has no clipboard, but the command is selected.
      copy.textContent = "Press Ctrl+C";
    }
    setTimeout(() => copy.replaceChildren("Copy"), 2000);
  });
  return h("div", { class: "command" }, code, copy);
}
