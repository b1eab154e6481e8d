// Leaflet, from its pip package, and a map with this product's settings.

import * as L from "../leaflet/leaflet-src.esm.js";
import { path, url } from "../core/api.js";

export { L };

const MAX_ZOOM = 22;

export const corners = ([west, south, east, north]) => L.latLngBounds([south, west], [north, east]);

/** The element must be in the page. The map ends with `signal`. */
export function createMap(element, signal, options = {}) {
  const map = L.map(element, { maxZoom: MAX_ZOOM, minZoom: 5, zoomSnap: 0.25, zoomControl: false, attributionControl: false, ...options });
  L.control.zoom({ position: "topleft" }).addTo(map);
  L.control.scale({ imperial: false, position: "bottomleft" }).addTo(map);
  const observer = new ResizeObserver(() => map.invalidateSize());
  observer.observe(element);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    map._animatingZoom = false; // Leaflet would otherwise finish a zoom on the removed map.
    map.remove();
  });
  return map;
}

export function tileLayer(site, name, query, options) {
  const scale = window.devicePixelRatio > 1.25 ? 2 : 1;
  return L.tileLayer(url(`${path`sites/${site}/tiles/${name}`}/{z}/{x}/{y}`, { scale, ...query }), { maxZoom: MAX_ZOOM, ...options });
}

/** Holds one tile layer at a time. The old one stays until the new one has loaded, so nothing flickers. */
export function slot(map, site, name, options) {
  let layers = [];
  let shown = null;
  return (query, extra = {}) => {
    if (JSON.stringify(query) === shown) return;
    shown = JSON.stringify(query);
    const old = layers;
    const clear = () => old.forEach((layer) => layer.remove());
    layers = query ? [...old.filter((layer) => map.hasLayer(layer)), tileLayer(site, name, query, { ...options, ...extra })] : [];
    if (!query) return clear();
    if (!layers.at(-1).once("load", clear).addTo(map).isLoading()) clear();
  };
}
