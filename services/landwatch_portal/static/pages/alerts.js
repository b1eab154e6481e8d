// Where alerts go, and how their deliveries have fared.

import { get, path, post, remove, session, watch } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { KINDS, VERDICTS, count, moment, number, word } from "../core/format.js";
import { ask, dialog, field, input, reveal, select, ticks } from "../core/forms.js";
import { icon } from "../core/icons.js";
import { badge, button, card, empty, page, table, toast } from "../core/parts.js";

const CHANNELS = { webhook: "Webhook", email: "E-mail", apprise: "Chat or SMS" };
const DELIVERY_BADGES = { delivered: "done", pending: "moving", abandoned: "failed" };

export default async function show(root, { signal }) {
  const list = h("div");
  const end = (row) => ask("End this subscription?", h("p", named(row.receiver), " gets no more alerts."), "End", () => remove(path`subscriptions/${row.id}`).then(refresh));
  const test = (row) => post(path`subscriptions/${row.id}/test`).then(() => toast("A test is on its way. Its outcome shows under “Last try”."));
  const refresh = await watch(signal, () => get("subscriptions"), (rows) => fill(list, card(null, rows.length ? table(rows, {
    Receiver: (row) => [h("b", named(row.name || CHANNELS[row.channel])), h("small.soft", named(row.receiver))],
    Where: (row) => [row.site ? named(row.site) : "Every site", row.area && h("small.soft", "within a jurisdiction")],
    What: (row) => [h(".status", row.verdicts.map((verdict) => badge(verdict))), row.kinds && h("small.soft", row.kinds.map(word).join(", "))],
    "Last try": (row) => [row.last_outcome ?? "None yet", row.pending > 0 && h("small.soft", `${number(row.pending)} waiting`)],
    "#": (row) => h(".actions", button("Send test", () => test(row), ".small"), button("Log", () => showLog(row), ".small"), button("End", () => end(row), ".small")),
  }) : empty("alerts", "Nobody is told of findings yet", "Subscribe an e-mail address, a webhook, or a chat or SMS service."))), 5000);
  fill(root, page("Alerts", "Each subscriber gets one digest a survey.", button([icon("plus"), "Subscribe"], () => subscribe(refresh), ".primary"), list));
}

async function subscribe(refresh) {
  const sites = (await get("sites")).map((site) => [site, site]);
  ask("Subscribe", [
    field("Send to", input("url", { required: true, autocomplete: "off", placeholder: "inspector@example.org" }), "An e-mail address, a webhook’s https:// address, or an Apprise URL such as slack://… or twilio://…"),
    h(".columns", field("Name", input("name", { maxlength: 100 })), field("Site", select("site", session.me.sites ? sites : [["", "Every site"], ...sites]))),
    ticks("Verdicts", "verdicts", VERDICTS, ["illegal", "inspect"]),
    h("details", h("summary", "Only some kinds, or a jurisdiction"), h(".form",
      ticks("Kinds", "kinds", KINDS, KINDS),
      field("Jurisdiction", input("area", { type: "file", accept: ".geojson,.json" }), "GeoJSON polygons in WGS 84."))),
  ], "Subscribe", async (values) => {
    const [address, kinds] = [values.get("url").trim(), values.getAll("kinds")];
    const { secret } = await post("subscriptions", {
      url: /^[^:]+@[^:]+$/.test(address) ? `mailto:${address}` : address,
      name: values.get("name") || undefined,
      site: values.get("site") || null,
      verdicts: values.getAll("verdicts"),
      kinds: kinds.length === KINDS.length ? null : kinds,
      area: values.get("area").name ? await areaIn(values.get("area")) : null,
    });
    if (secret) reveal("Copy the signing secret now", "The receiver checks each alert’s Standard Webhooks signature with it.", secret);
    await refresh();
  });
}

async function areaIn(file) {
  const json = await new Response(file).json().catch(() => null);
  const polygons = (json?.features ?? [json]).map((each) => each?.geometry ?? each)
    .flatMap((shape) => ({ Polygon: [shape?.coordinates], MultiPolygon: shape?.coordinates })[shape?.type] ?? []);
  if (!polygons.length) throw new Error(`${file.name} has no GeoJSON polygon. Export the jurisdiction as GeoJSON.`);
  return { type: "MultiPolygon", coordinates: polygons };
}

async function showLog(subscription) {
  const deliveries = await get(path`subscriptions/${subscription.id}/deliveries`);
  dialog("Deliveries", (close) => h(".form", table(deliveries, {
    Raised: (row) => moment(row.created_at),
    Alert: (row) => (row.site ? [count(row.findings.length, "finding"), h("small.soft", named(row.site))] : "Test"),
    State: (row) => [badge(DELIVERY_BADGES[row.state], word(row.state)), row.state === "pending" && h("small.soft", `next try ${moment(row.due_at)}`)],
    Tries: (row) => row.log.slice(-3).map(({ at, outcome }) => h("small", `${moment(at)}: ${outcome}`)),
  }, "Nothing has been sent yet."), h(".actions", button("Close", close)))).classList.add("wide");
}
