// Choosing a survey's files, and watching them go.

import { fill, h, named } from "../core/dom.js";
import { bytes, count, number } from "../core/format.js";
import { field, form, input } from "../core/forms.js";
import { button, card, notice, toast } from "../core/parts.js";
import { dropZone } from "./drop-zone.js";
import { bytesPerSecond, changes, drop, jobs, startUpload } from "./jobs.js";
import { stages } from "./stages.js";

const LISTED_FILES = 8;
/** Of a folder only these are sent, and not its point clouds and meshes. */
const OF_A_SURVEY = /\.((geo|g)?tiff?|jpe?g|png|jp2|webp|[a-z2]{2,4}w|wld|prj|aux\.xml|msk|zip)$/i;

export function uploadForm(site) {
  const chosen = new Map();
  const [list, details] = [h("ul.files"), h("div", { hidden: true })];

  function draw() {
    details.hidden = !chosen.size;
    fill(list, [...chosen.values()].slice(0, LISTED_FILES).map(({ name, file }) =>
      h("li", named(name), h("span.soft", bytes(file.size)), button("Remove", () => (chosen.delete(name), draw()), ".link"))),
    chosen.size > LISTED_FILES && h("li.soft", `and ${count(chosen.size - LISTED_FILES, "more file")}`));
  }

  const fields = [
    list,
    h(".columns", field("Flown on", input("date", { type: "date", max: "9999-12-31" }), "Leave it out if the names have a date, as in 2026-03-01. An undated survey gives at most “inspect”.")),
    h("details", h("summary", "The files do not say where they lie"), h(".columns",
      field("CRS", input("crs", { placeholder: "EPSG:32636" })),
      field("Bounds", input("bounds", { placeholder: "west, south, east, north" })),
      field("Or the centre", input("centre", { placeholder: "longitude, latitude" })),
      field("and metres a pixel", input("resolution_m", { type: "number", min: 0, step: "any" })))),
  ];
  const clear = () => (chosen.clear(), details.firstChild.reset(), draw());
  fill(details, form(fields, [button("Cancel", clear), h("button.primary", "Upload")], (values) => {
    const numbers = (name) => (values.get(name).trim() ? values.get(name).trim().split(/[,\s]+/) : null);
    const options = { crs: values.get("crs").trim() || null, bounds: numbers("bounds"), centre: numbers("centre"), resolution_m: values.get("resolution_m") || null };
    startUpload(site, [...chosen.values()], { date: values.get("date") || null, options });
    clear();
  }));
  const zone = dropZone("Drop an orthophoto here, or choose files",
    "GeoTIFF, JPEG, PNG or JPEG 2000 with their world files, a surface model, a folder or a zip. If an upload is cut off, drop the same files again and it goes on.",
    (files) => {
      const wanted = files.filter(({ name }) => !name.includes("/") || OF_A_SURVEY.test(name));
      if (wanted.length < files.length) toast(`Left out: ${count(files.length - wanted.length, "file")} with no imagery.`);
      wanted.forEach((each) => chosen.set(each.name, each));
      draw();
    });
  return card(null, zone, details);
}

export function uploadsInHand(site, signal) {
  const element = h(".stack");
  const cards = new WeakMap();

  function cardOf(job) {
    if (!cards.has(job)) {
      const title = [named(job.files[0].name), job.files.length > 1 && ` and ${job.files.length - 1} more`];
      const again = button("Try again", () => (drop(job), void startUpload(site, job.files, job.manifest)));
      const [body, stop] = [h(".stack"), button("Stop", () => drop(job))];
      cards.set(job, { body, again, stop, whole: card(null, h("header", h("h2", title), h(".actions", again, stop)), body) });
    }
    const { body, again, stop, whole } = cards.get(job);
    again.hidden = !job.error;
    stop.hidden = !job.error && !job.isSending;
    stop.firstChild.data = job.error ? "Close" : "Stop";
    fill(body, job.error ? notice("bad", job.error) : progress(job));
    return whole;
  }

  function draw() {
    const shown = [...jobs].filter((job) => job.site === site).map(cardOf);
    if (shown.length !== element.children.length || shown.some((each) => !each.isConnected)) fill(element, shown);
  }

  changes.addEventListener("change", draw, { signal });
  draw();
  return element;
}

function progress(job) {
  if (job.sent >= job.size && !job.trouble) return [stages("checking"), h("p.soft", `${bytes(job.size)} sent. Checking the files…`, job.isSending && " Keep this tab open until that is done.")];
  const speed = bytesPerSecond(job);
  const seconds = (job.size - job.sent) / speed;
  const left = speed ? ` · ${bytes(speed)}/s · ${seconds < 90 ? `${number(seconds)} s` : `${number(seconds / 60)} min`} left` : "";
  return [stages("sending", job.sent / job.size), h("p.soft", `${bytes(job.sent)} of ${bytes(job.size)}${left}`), job.trouble && notice("caution", job.trouble)];
}
