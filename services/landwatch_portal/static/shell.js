// The frame around every page, and which pages each role has.

import { get, post, session } from "./core/api.js";
import { fill, h, named } from "./core/dom.js";
import { word } from "./core/format.js";
import { select } from "./core/forms.js";
import { icon } from "./core/icons.js";
import { button } from "./core/parts.js";
import { siteLink } from "./core/route.js";
import { changePassword } from "./pages/login.js";

const anyone = () => true;
const inspector = ({ role }) => role !== "uploader";
const admin = ({ role }) => role === "admin";
const adminOfAll = (me) => admin(me) && !me.sites;

const PAGES = [
  { name: "map", title: "Map", symbol: "map", ofSite: true, admits: inspector },
  { name: "findings", title: "Review", symbol: "review", ofSite: true, admits: inspector },
  { name: "dashboard", title: "Dashboard", symbol: "dashboard", ofSite: true, admits: inspector },
  { name: "surveys", title: "Surveys", symbol: "upload", ofSite: true, admits: anyone },
  { name: "layers", title: "Layers", symbol: "layers", ofSite: true, admits: inspector },
  { name: "exports", title: "Exports", symbol: "download", ofSite: true, admits: inspector },
  { name: "training", title: "Training", symbol: "training", ofSite: true, admits: inspector },
  { name: "sites", title: "All sites", symbol: "sites", admits: anyone },
  { name: "alerts", title: "Alerts", symbol: "alerts", admits: admin },
  { name: "people", title: "People", symbol: "people", admits: adminOfAll },
  { name: "operations", title: "Operations", symbol: "operations", admits: admin },
];

const pagesOf = (ofSite) => PAGES.filter((page) => Boolean(page.ofSite) === ofSite && page.admits(session.me));
export const findPage = (route) => pagesOf(Boolean(route.site)).find((page) => page.name === route.page);
export const homeOf = (site) => (site ? siteLink(site, pagesOf(true)[0].name) : "#/sites");

let lastSite = null;

export function drawShell(app, route, main) {
  const { me } = session;
  const site = (lastSite = route.site ?? lastSite);
  const link = (page) => h("a", { href: page.ofSite ? siteLink(site, page.name) : `#/${page.name}`, "aria-current": page.name === route.page && "page" }, icon(page.symbol), page.title);
  const picker = h(".site-picker");
  const offer = (sites) => fill(picker, select("site", [...new Set([...sites, site])].map((name) => [name, name]), site, {
    "aria-label": "Site",
    onchange: ({ target }) => (location.hash = route.site ? siteLink(target.value, route.page) : homeOf(target.value)),
  }));
  if (site) {
    offer([]);
    get("sites", {}, route.signal).then(offer, console.warn);
  }
  const toggle = () => shell.classList.toggle("has-menu");
  const brand = () => h("a.brand", { href: "#/sites" }, h("img", { src: "assets/icon.svg", alt: "" }), "Landwatch");
  const shell = h(".shell",
    h("header.bar", button(icon("menu"), toggle, ".quiet", { "aria-label": "Menu" }), brand(), route.site && h("span", named(route.site))),
    h("nav", { "aria-label": "Pages" },
      brand(),
      site && h(".group", picker, pagesOf(true).map(link)),
      h(".group", pagesOf(false).map(link)),
      h(".me",
        h("div", h("b", named(me.name)), h("small", word(me.role), me.is_user && [" · ", button("Password", changePassword, ".link")])),
        button(icon("leave"), logOut, ".quiet", { title: "Log out", "aria-label": "Log out" }))),
    h(".veil", { onclick: toggle }),
    main);
  fill(app, shell);
}

async function logOut() {
  await post("logout");
  location.replace(location.pathname);
}
