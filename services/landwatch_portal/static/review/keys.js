// Single-key shortcuts. They rest while someone is typing or a dialog is open.

/** `actions` maps a key to what it does. A key's place counts where the layout is not Latin. */
export function onKeys(actions, signal) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const isLatin = /^[ -~]+$/.test(event.key);
    const action = actions[isLatin ? event.key : event.code.replace("Key", "").toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action(event);
  }, { signal });
}
