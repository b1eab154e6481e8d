import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { empty } from "../core/parts.js";
import { siteLink } from "../core/route.js";

/** What stands in for a page that needs a finished survey. */
export const noSurvey = (site) => empty("map", "No survey has been mapped yet",
  "This page fills in as soon as one is.", h("a.button.primary", { href: siteLink(site, "surveys") }, icon("upload"), "Surveys"));
