// The map of a site. What is chosen is kept in the address, so that a view can be sent on.

import { get, path, watch } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { button } from "../core/parts.js";
import { rememberQuery } from "../core/route.js";
import { L, corners, createMap, slot } from "../map/leaflet.js";
import { drawLegend } from "../map/legend.js";
import { describePlace } from "../map/popup.js";
import { createSwipe } from "../map/swipe.js";
import { drawTimeline } from "../map/timeline.js";
import { createCase } from "../review/case.js";
import { noSurvey } from "./no-survey.js";

export default async function show(root, route) {
  let update = null;
  const refresh = await watch(route.signal, () => get(path`sites/${route.site}/map`), (state) => {
    if (!state.surveys.length) return update || fill(root, noSurvey(route.site));
    update ??= createView(root, route, state, () => refresh());
    update(state);
  });
}

function createView(root, { site, query, signal }, state, refresh) {
  const shown = new Set((query.show ?? "findings,zones,assets,boundary").split(","));
  const hidden = new Set();
  let { before: beforeId, after: afterId } = query;
  let after;

  const [canvas, timeline, legend, drawer] = [h(".map"), h(".timeline"), h(".legend"), h("aside.drawer", { hidden: true })];
  const panel = h("details.layers", { open: window.innerWidth > 900 }, h("summary", icon("layers"), "Layers"), legend);
  const fit = () => map.fitBounds(corners(state.bounds), { paddingTopLeft: [16, 16], paddingBottomRight: [panel.open ? 230 : 16, 80] });
  const fitButton = button(icon("fit"), fit, ".fit", { title: "Show the whole site", "aria-label": "Show the whole site" });
  fill(root, h(".map-page", h(".map-holder", canvas, fitButton, panel, timeline), drawer));

  const map = createMap(canvas, signal);
  const [lat, lng, zoom] = (query.at ?? "").split(",").map(Number);
  if (zoom && Number.isFinite(lat + lng)) map.setView([lat, lng], zoom);
  else fit();
  const swipe = createSwipe(map, site);
  const slots = {};
  const marked = L.geoJSON(null, { interactive: false, style: { color: "#fff", weight: 3, fill: false, className: "marked" }, pointToLayer: (_, at) => L.circleMarker(at) }).addTo(map);

  function draw() {
    const { surveys, overlays } = state;
    after = surveys.find((survey) => survey.id === afterId) ?? surveys.at(-1);
    const before = beforeId === undefined ? surveys[surveys.indexOf(after) - 1] : surveys.find((survey) => survey.id === beforeId);
    swipe(before, after, shown.has("cover"));
    overlays.filter(({ name }) => name !== "cover").forEach(({ name, version, by_survey }, order) => {
      slots[name] ??= slot(map, site, name, { zIndex: 50 - order });
      const choice = by_survey ? { survey: after.id, v: after.version } : { v: version, hide: name === "findings" ? [...hidden] : null };
      slots[name](shown.has(name) ? choice : null);
    });
    drawTimeline(timeline, surveys, before, after, (...ids) => {
      [beforeId, afterId] = ids;
      if (!beforeId && before && afterId === surveys[0].id) beforeId = undefined;
      draw();
    });
    rememberQuery({ show: [...shown].join(), before: beforeId, after: afterId });
  }

  function closeCase() {
    drawer.hidden = true;
    finding.clear();
    marked.clearLayers();
    rememberQuery({ finding: undefined });
  }

  async function openCase(id) {
    drawer.hidden = false;
    rememberQuery({ finding: id });
    const opened = await finding.open(id);
    if (opened) marked.clearLayers().addData(opened.geometry);
    return opened;
  }

  const finding = createCase(drawer, { site, signal, onReviewed: refresh, onClose: closeCase });
  if (query.finding) {
    openCase(query.finding).then((opened) => opened && !zoom && map.fitBounds(marked.getBounds(), { maxZoom: 19.5, padding: [60, 60], animate: false }));
  }
  map.on("moveend", () => rememberQuery({ at: [map.getCenter().lat.toFixed(6), map.getCenter().lng.toFixed(6), map.getZoom()].join() }));
  map.on("click", async ({ latlng }) => {
    const overlay = state.overlays.map(({ name }) => name).filter((name) => shown.has(name) && name !== "cover");
    const asked = { lon: latlng.wrap().lng, lat: latlng.lat, zoom: map.getZoom(), survey: after.id, overlay, hide: [...hidden] };
    const place = await get(path`sites/${site}/map/place`, asked, signal);
    if (place.found.findings) await openCase(place.found.findings.id);
    else map.openPopup(describePlace(place, latlng), latlng);
  });

  let legendOf;
  return (fresh) => {
    state = fresh;
    const names = state.overlays.map(({ name }) => name).join();
    if (names !== legendOf) drawLegend(legend, state.overlays, shown, hidden, draw);
    legendOf = names;
    draw();
  };
}
