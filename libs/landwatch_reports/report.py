"""The report: one self-contained page."""

from collections.abc import Mapping
from typing import Any

import jinja2
from shapely.geometry.base import BaseGeometry

from landwatch_analysis.results import SiteResults


def render_report(
    results: SiteResults, summary: Mapping[str, Any], boundary: BaseGeometry | None
) -> str:
    pages = jinja2.Environment(loader=jinja2.PackageLoader("landwatch_reports"), autoescape=True)
    findings = results.findings.head(500).itertuples()
    return pages.get_template("report.html").render(summary=summary, findings=findings)
