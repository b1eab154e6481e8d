// Two surveys on one map, parted by a line that is dragged. The earlier one lies on the left.

import { fill, h } from "../core/dom.js";
import { day } from "../core/format.js";
import { icon } from "../core/icons.js";
import { L, corners, slot } from "./leaflet.js";

const KEY_STEPS = { ArrowLeft: -0.05, ArrowRight: 0.05, Home: -1, End: 1 };

/** Returns `show(before, after, withCover)`. With no `before` there is no line. */
export function createSwipe(map, site) {
  const sides = ["before", "after"].map((name, order) => {
    map.createPane(name).style.zIndex = 150 + order;
    const layers = ["imagery", "cover"].map((layer, zIndex) => slot(map, site, layer, { pane: name, zIndex, opacity: zIndex ? 0.7 : 1 }));
    return { pane: map.getPane(name), label: h(`span.swipe-date.${name}`), layers };
  });
  const handle = h(".swipe-handle", { role: "slider", tabindex: 0, "aria-label": "Swipe between before and after" }, icon("swipe"));
  const line = h(".swipe", { hidden: true }, sides.map((side) => side.label), handle);
  map.getContainer().append(line);
  L.DomEvent.disableClickPropagation(line);
  let share = 0.5;

  function clip(to = share) {
    share = Math.min(1, Math.max(0, to));
    line.style.left = `${share * 100}%`;
    handle.ariaValueNow = Math.round(share * 100);
    const x = map.containerPointToLayerPoint([map.getSize().x * share, 0]).x;
    sides.forEach(({ pane }, right) => {
      const far = x + (right ? 1e5 : -1e5);
      pane.style.clipPath = line.hidden ? "" : `polygon(${x}px -1e6px, ${far}px -1e6px, ${far}px 1e6px, ${x}px 1e6px)`;
    });
  }

  map.on("move resize viewreset zoomend", () => clip());
  line.addEventListener("pointerdown", (event) => line.setPointerCapture(event.pointerId));
  line.addEventListener("pointermove", (event) => {
    if (line.hasPointerCapture(event.pointerId)) clip(map.mouseEventToContainerPoint(event).x / map.getSize().x);
  });
  handle.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_STEPS)) return;
    L.DomEvent.stop(event);
    clip(share + KEY_STEPS[event.key]);
  });

  return (before, after, withCover = false) => {
    line.hidden = !before;
    [before, after].forEach((survey, number) => {
      const { label, layers } = sides[number];
      const query = survey ? { survey: survey.id, v: survey.version } : null;
      const extent = survey ? { bounds: corners(survey.bounds).pad(0.15) } : {};
      layers[0](query, extent);
      layers[1](withCover ? query : null, extent);
      fill(label, survey && day(survey.date));
    });
    clip();
  };
}
