// The switches for what is drawn over the imagery, each with its colours.

import { fill, h } from "../core/dom.js";
import { swatch } from "../core/parts.js";

const TITLES = {
  findings: "Findings", footprints: "Footprints", register: "Register", assets: "Assets", parcels: "Parcels",
  boundary: "Boundary", zones: "Zones", patches: "Changed patches", cover: "Land cover",
};

/** `shown` is the set of overlays that are on, and `hidden` that of the findings' styles that are off. */
export function drawLegend(element, overlays, shown, hidden, changed) {
  const box = (set, name, inverted) => h("input", {
    type: "checkbox",
    checked: set.has(name) !== inverted,
    onchange: (event) => {
      if (event.target.checked === inverted) set.delete(name);
      else set.add(name);
      changed();
    },
  });
  const key = (overlay) => (style) => overlay.name === "findings"
    ? h("label", box(hidden, style.name, true), swatch(style.colour), style.label)
    : h("span", swatch(style.colour), style.label);
  fill(element, overlays.map((overlay) => h(".overlay",
    h("label.switch", box(shown, overlay.name, false), TITLES[overlay.name], overlay.styles.length === 1 && swatch(overlay.styles[0].colour)),
    overlay.styles.length > 1 && h(".keys", overlay.styles.map(key(overlay))))));
}
