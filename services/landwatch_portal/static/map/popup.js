// What lies under a click.

import { h, named } from "../core/dom.js";
import { area, number, percent, word } from "../core/format.js";
import { facts } from "../core/parts.js";

const label = (row) => named([row.name, row.id].filter(Boolean).join(" · "));

const DESCRIPTIONS = {
  footprints: (row) => ["Footprint", `${area(row.area_m2)}, ${percent(row.confidence)} sure`],
  register: (row) => ["Register", [named(row.register_id ?? row.id), `: ${word(row.style).toLowerCase()}`]],
  assets: (row) => ["Asset", [label(row), `, ${number(row.buffer_m)} m buffer`]],
  parcels: (row) => ["Parcel", label(row)],
  zones: (row) => [`${row.style === "unknown" ? "Unrated" : word(row.style)} zone`, label(row)],
  patches: (row) => ["Likeness", `${number(row.likeness, 2)} to the earlier survey`],
};

export const describePlace = (place, { lat, lng }) => h("div", facts([
  ["Position", `${lat.toFixed(6)}, ${lng.toFixed(6)}`],
  ["Patch", place.patch],
  ...Object.entries(place.found).filter(([name]) => name in DESCRIPTIONS).map(([name, row]) => DESCRIPTIONS[name](row)),
]));
