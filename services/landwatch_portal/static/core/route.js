// Addresses: #/sites/SITE/PAGE/ITEM?QUERY for a site's pages, and #/PAGE/ITEM for the others.

import { path } from "./api.js";

export const siteLink = (site, page, item) => path`#/sites/${site}/${page}` + (item ? path`/${item}` : "");

export function currentRoute() {
  const address = new URL(location.hash.slice(1).replace(/^\/*/, "/"), location.origin);
  const steps = address.pathname.split("/").slice(1).map(decode);
  const query = Object.fromEntries(address.searchParams);
  if (steps[0] === "sites" && steps[1]) return { site: steps[1], page: steps[2] || "map", item: steps[3], query };
  return { page: steps[0] || "sites", item: steps[1], query };
}

/** Changes the address without showing the page afresh. An undefined value is taken out. */
export function rememberQuery(changes, address = location.hash.split("?")[0]) {
  const pairs = Object.entries({ ...currentRoute().query, ...changes }).filter(([, value]) => value !== undefined);
  history.replaceState(null, "", address + (pairs.length ? `?${new URLSearchParams(pairs)}`.replaceAll("%2C", ",") : ""));
}

function decode(step) {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}
