// How numbers, dates and the API's words are spelt.

export const number = (value, decimals = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals }).replace("-", "−");

export function area(squareMetres) {
  const size = Math.abs(squareMetres);
  return size < 1e4 ? `${number(squareMetres)} m²` : `${number(squareMetres / 1e4, size < 1e6 ? 1 : 0)} ha`;
}

/** Never rounds a little up to all, or down to nothing. */
export function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  return share > 0.99 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
}

export function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(count, 1)) / 3));
  return `${number(count / 1000 ** power, power > 1 ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

const DAY = { day: "numeric", month: "short", year: "numeric" };

export const day = (iso) => (iso ? new Date(iso).toLocaleDateString("en-GB", { ...DAY, timeZone: "UTC" }) : "Undated");
export const moment = (iso) => new Date(iso).toLocaleString("en-GB", { ...DAY, hour: "2-digit", minute: "2-digit" });

/** `new_building` as "New building". */
export const word = (code) => code[0].toUpperCase() + code.slice(1).replaceAll("_", " ");
export const count = (many, noun) => `${number(many)} ${noun}${many === 1 ? "" : "s"}`;

export const VERDICTS = ["illegal", "inspect", "info"];
export const STATUSES = ["open", "assigned", "confirmed", "dismissed", "resolved", "withdrawn"];
export const KINDS = [
  "new_building", "extended_building", "demolished_building", "raised_building", "cleared_trees",
  "lost_field", "eroded_bank", "unregistered_building", "missing_building", "mismatched_footprint",
];
