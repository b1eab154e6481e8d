// The stages that a survey passes, with the one that it is at.

import { h } from "../core/dom.js";

const STAGES = { sending: "Send", checking: "Check", preprocessing: "Align", mapping: "Map", comparing: "Compare", auditing: "Audit" };

export const isMoving = (state) => state in STAGES;

/** `share` is how much of the current stage is done, if that is known. */
export function stages(state, share) {
  const current = Object.keys(STAGES).indexOf(state);
  return h("ol.stages", Object.values(STAGES).map((label, place) => h("li", { "aria-current": place === current && "step" },
    h("progress", { max: 1, value: place === current ? share : Number(place < current), "aria-label": label }), label)));
}
