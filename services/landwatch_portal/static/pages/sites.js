// Every site that the user may see.

import { get, path, session, url } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { VERDICTS, count, day, number } from "../core/format.js";
import { ask, field, input } from "../core/forms.js";
import { icon } from "../core/icons.js";
import { badge, button, empty, page } from "../core/parts.js";
import { siteLink } from "../core/route.js";
import { homeOf } from "../shell.js";

export default async function show(root, { signal }) {
  const { role, sites } = session.me;
  const stored = await get("sites", {}, signal);
  const names = [...new Set([...stored, ...(sites ?? [])])];
  const add = role !== "inspector" && !sites && button([icon("plus"), "New site"], addSite, ".primary");
  const lazily = new IntersectionObserver((entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => {
    lazily.unobserve(target);
    describe(target, target.dataset.site, signal);
  }));
  const cards = names.map((site) => h("a.card.site", { href: homeOf(site), "data-site": site },
    h(".view", icon("map")), h("h2", named(site)), h("p.soft", stored.includes(site) ? "…" : "No survey yet"), h(".status")));
  cards.filter((card) => stored.includes(card.dataset.site)).forEach((card) => lazily.observe(card));
  fill(root, page("Sites", "The areas that are flown again and again.", add,
    cards.length ? h(".sites", cards) : empty("sites", "There is no site yet", "A site is made by its first survey.")));
}

async function describe(card, site, signal) {
  const [info, surveys] = await Promise.all([get(path`sites/${site}`, {}, signal), get(path`sites/${site}/surveys`, {}, signal)]);
  const done = surveys.filter((survey) => survey.state === "done");
  fill(card.querySelector("p"), done.length ? `${count(done.length, "survey")} · latest ${day(done.at(-1).date).replace("Undated", "undated")}` : "No survey yet");
  fill(card.querySelector(".status"),
    VERDICTS.filter((verdict) => info.findings[verdict]).map((verdict) => badge(verdict, `${number(info.findings[verdict])} ${verdict}`)),
    !info.settled && (info.error ? badge("failed", "Held up") : badge("moving", "Working")));
  if (done.length && session.me.role !== "uploader") {
    const { surveys: shown } = await get(path`sites/${site}/map`, {}, signal);
    if (shown.length) fill(card.querySelector(".view"), thumbnail(site, shown.at(-1)));
  }
}

/** Six tiles around the survey's middle, at a zoom where it about fills the card. */
function thumbnail(site, { id, version, bounds: [west, south, east, north] }) {
  const z = Math.max(1, Math.min(19, Math.ceil(Math.log2(360 / (east - west)) + 0.2)));
  const x = ((west + east) / 720 + 0.5) * 2 ** z;
  const y = (0.5 - Math.asinh(Math.tan(((south + north) * Math.PI) / 360)) / (2 * Math.PI)) * 2 ** z;
  return [-1, 0, 1].flatMap((across) => [-1, 0].map((down) => {
    const [column, row] = [Math.floor(x) + across, Math.round(y) + down];
    const style = { left: `calc(50% + ${Math.round((column - x) * 256)}px)`, top: `calc(50% + ${Math.round((row - y) * 256)}px)` };
    return h("img", { alt: "", style, src: url(path`sites/${site}/tiles/imagery/${z}/${column}/${row}`, { survey: id, v: version }) });
  }));
}

const addSite = () => ask("New site",
  field("Name", input("site", { required: true, maxlength: 100, pattern: "[\\p{L}\\p{N}][^\\/\\\\]*" }), "It starts with a letter or a digit, and has no slash. The site is made by its first survey."),
  "Continue", (values) => (location.hash = siteLink(values.get("site").trim(), "surveys")));
