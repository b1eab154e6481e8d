// A finding on a small map at the imagery's full detail, with a swipe between its two surveys.

import { h } from "../core/dom.js";
import { L, createMap } from "../map/leaflet.js";
import { createSwipe } from "../map/swipe.js";

/** Returns a function from a finding to the map's element. One map serves every finding. */
export function createCloseUp(site, surveys, signal) {
  const element = h(".map.close-up");
  let map, swipe, outline;

  function show(finding) {
    if (signal.aborted) return;
    map ??= createMap(element, signal, { scrollWheelZoom: false, keyboard: false, dragging: !L.Browser.mobile });
    outline?.remove();
    outline = L.geoJSON(finding.geometry, { interactive: false, style: { color: "#ffe828", weight: 2, fill: false }, pointToLayer: (_, at) => L.circleMarker(at) });
    map.invalidateSize().fitBounds(outline.getBounds(), { maxZoom: 20, padding: [60, 60], animate: false });
    outline.addTo(map);
    swipe ??= createSwipe(map, site);
    const survey = (id) => surveys().find((each) => each.id === id);
    swipe(survey(finding.before_survey), survey(finding.after_survey) ?? surveys().at(-1));
  }

  return (finding) => {
    queueMicrotask(() => show(finding)); // Once the element is in the page.
    return element;
  };
}
