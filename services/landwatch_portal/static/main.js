// Starts the portal: finds out who is there, and shows the page that the address names.

import { get, session } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { button, empty, toast } from "./core/parts.js";
import { currentRoute } from "./core/route.js";
import { choosePassword, showLogin } from "./pages/login.js";
import { drawShell, findPage, homeOf } from "./shell.js";

const app = document.getElementById("app");
let leaving = new AbortController();

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  const route = { ...currentRoute(), signal };
  if (!session.me || route.page === "login") return showLogin(app, route, show);
  if (session.me.needs_password) return choosePassword(app, show);
  const page = findPage(route);
  if (!page) return location.replace(homeOf(route.site));
  document.title = [page.title, route.site, "Landwatch"].filter(Boolean).join(" · ");
  const root = h("main");
  drawShell(app, route, root);
  try {
    await (await import(`./pages/${page.name}.js`)).default(root, route);
  } catch (error) {
    if (!signal.aborted) fill(root, empty("warning", "This page cannot be shown", error.message, button("Try again", show)));
  }
}

session.onEnd = () => {
  session.me = null;
  show();
};
window.addEventListener("hashchange", show);
window.addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault(); // Its page has been left.
  else toast(event.reason.message, { tone: "bad" });
});
session.me = await get("me").catch(() => null);
show();
