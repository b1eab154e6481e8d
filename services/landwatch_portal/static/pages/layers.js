// The authority's layers, and their versions.

import { get, path, post, session } from "../core/api.js";
import { fill, h, named } from "../core/dom.js";
import { count, moment, number, word } from "../core/format.js";
import { ask, field, input, select } from "../core/forms.js";
import { icon } from "../core/icons.js";
import { badge, button, page, table, toast } from "../core/parts.js";
import { dropZone } from "../upload/drop-zone.js";
import { sendFiles } from "../upload/jobs.js";

const LAYERS = {
  zones: "Where building is allowed and forbidden. Without zones, only an asset’s buffer makes a building illegal.",
  register: "The official building ledger. Each survey is checked against it.",
  assets: "Canals, roads, pipelines and lines that building must keep its distance from.",
  parcels: "They give each finding its parcel.",
  boundary: "Results are clipped to it.",
};
const SIDECAR = /\.(shx|dbf|prj|cpg|qix|sbn|sbx|qmd|xsd|gfs|shp\.xml)$/i;

export default async function show(root, { site, signal }) {
  const versions = await get(path`sites/${site}/layers`, {}, signal);
  const again = () => signal.aborted || show(root, { site, signal });
  fill(root, page("Layers", "A new version has every finding judged again. Each verdict records the versions behind it.", null,
    Object.entries(LAYERS).map(([kind, purpose]) => {
      const own = versions.filter((version) => version.kind === kind).reverse();
      const add = () => askForLayer(site, kind, again);
      return h("section.card", { "data-layer": kind },
        h("header",
          h("div", h("h2", word(kind), " ", own.length ? badge("done", `Version ${own[0].number}`) : badge("withdrawn", "None")), h("p.soft", purpose)),
          session.me.role === "admin" && h(".actions", button([icon("upload"), own.length ? "New version" : "Upload"], add))),
        own.length > 0 && [h("p", { dir: "auto" }, own[0].description), table(own, {
          Version: (row) => [`${row.number} `, h("code.soft", row.version)],
          File: (row) => named(row.name),
          "#Features": (row) => number(row.features),
          By: (row) => named(row.author),
          When: (row) => moment(row.created_at),
        })]);
    })));
}

function askForLayer(site, kind, done) {
  let files = [];
  const [chosen, progress, stopper] = [h("p"), h("progress", { hidden: true, max: 1 }), new AbortController()];
  const text = (name, label, placeholder) => field(label, input(`${name}`, { placeholder }));
  const fields = [
    dropZone("Drop the layer here, or choose files", "GeoPackage, GeoJSON, a Shapefile with its parts, KML, DXF, CSV, Excel or a zip.", (taken) => {
      files = taken.toSorted((a, b) => SIDECAR.test(a.name) - SIDECAR.test(b.name));
      fill(chosen, files.length > 0 && [h("b", named(files[0].name)), files.length > 1 && ` and ${count(files.length - 1, "more file")}`]);
    }),
    chosen,
    kind === "zones" && field("What the zones mean", select("zones_are", [
      ["", "Their “buildable” column says"], ["allowed", "Building is allowed only inside them"], ["forbidden", "Building is forbidden inside them"],
    ])),
    kind === "assets" && field("Buffer in metres", input("buffer_m", { type: "number", min: 0, step: "any" }), "For assets with no “buffer_m” of their own."),
    h("details", h("summary", "More about the file"), h(".columns",
      text("crs", "CRS", "EPSG:32636"), text("encoding", "Encoding", "cp1256"), text("layer", "Layer or sheet"),
      text("id_column", "Id column"), text("name_column", "Name column"),
      kind === "zones" && text("buildable_column", "Buildable column"), kind === "assets" && text("buffer_column", "Buffer column"),
      text("geometry_column", "WKT column"), text("x_column", "X column"), text("y_column", "Y column"))),
    progress,
  ];
  const element = ask(`Upload ${kind}`, fields, "Upload", async (values) => {
    if (!files.length) throw new Error("Choose a file first.");
    const size = files.reduce((sum, { file }) => sum + file.size, 0);
    progress.hidden = false;
    try {
      const sources = await sendFiles(site, files, stopper.signal, (sent, trouble) => {
        progress.value = sent / size;
        if (trouble) toast(trouble, { tone: "bad" });
      });
      progress.removeAttribute("value");
      const options = Object.fromEntries([...values].filter(([, value]) => value));
      const layer = await post(path`sites/${site}/layers/${kind}`, { files: sources, options });
      toast(`Version ${layer.number} of the ${kind} is in force.`);
      await done();
    } finally {
      progress.hidden = true;
    }
  });
  element.addEventListener("close", () => stopper.abort());
}
