// Files to take away, and the addresses for GIS programs.

import { path, url } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { STATUSES, VERDICTS } from "../core/format.js";
import { ticks } from "../core/forms.js";
import { card, download, facts, page } from "../core/parts.js";

const FORMATS = { gpkg: "GeoPackage", geojson: "GeoJSON", kml: "KML", csv: "CSV" };

export default function show(root, { site }) {
  const files = (name, query) => Object.entries(FORMATS).map(([suffix, label]) => download(url(path`sites/${site}/downloads/${name}.${suffix}`, query), label));
  const links = h(".actions");
  const filters = h("form.form", { onchange: () => offer() },
    ticks("Verdict", "verdict", VERDICTS, VERDICTS),
    ticks("Status", "status", STATUSES, ["open", "assigned", "confirmed", "resolved"]));
  const offer = () => {
    const values = new FormData(filters);
    const [verdict, status] = [values.getAll("verdict"), values.getAll("status")];
    fill(links, verdict.length && status.length ? files("findings", { verdict, status }) : h("p.soft", "Tick a verdict and a status."));
  };
  offer();
  const address = (name) => h("code.whole", new URL(name, location.href).href);
  fill(root, page("Exports", "Reports and data from this site.", null,
    card("Findings", filters, links),
    h(".pairs",
      card("Reports", h("p.soft", "The site report is a PDF. The zip has the land cover as a GeoTIFF, the corrected register, and a report page that needs no portal."),
        h(".actions", download(url(path`sites/${site}/report.pdf`), "Site report"), download(url(path`sites/${site}/export`), "All results"))),
      card("Buildings", h("p.soft", "The footprints of the latest survey."), h(".actions", files("buildings")))),
    card("In QGIS or GDAL",
      h("p.soft", "Add a “WFS / OGC API – Features” connection with Basic authentication: any user name, and a token as the password. An admin makes tokens under People."),
      facts([["OGC API Features", address("ogc")], ["STAC catalogue", address("stac")], ["HTTP API", h("a", { href: "docs", target: "_blank" }, "OpenAPI documentation")]]))));
}
