"""The files that `run` and `export` write."""

import json
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rasterio.errors import NotGeoreferencedWarning

from landwatch_analysis.results import SiteResults
from landwatch_analysis.survey import MappedSurvey
from landwatch_reports import folder
from landwatch_reports.boundary import clip_results
from landwatch_reports.folder import check_out
from landwatch_reports.geojson import geojson_text
from landwatch_reports.land_cover import write_land_cover, write_polygons
from landwatch_reports.report import render_report
from landwatch_reports.summary import summarise

__all__ = ["check_out", "write_outputs"]

# rasterio means to hide this about its own scratch raster, in a way that fails between threads.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning, module="rasterio.features")


def write_outputs(results: SiteResults, out: Path, *, polygons: bool = False) -> dict[str, Any]:
    """Replaces the results in `out` all together, or on any failure leaves it as it was.

    Gives the summary as it was written.
    """
    started = time.perf_counter()
    results = clip_results(results)
    latest, summary = results.surveys[-1], summarise(results)
    with folder.replacing(out) as fresh, ThreadPoolExecutor(1) as pool:
        land_cover = pool.submit(_write_land_cover, latest, fresh, polygons)
        page = render_report(results, summary)
        (fresh / folder.REPORT).write_text(page, "utf-8", "replace")
        (fresh / folder.FINDINGS).write_text(geojson_text(results.findings), "utf-8")
        (fresh / folder.BUILDINGS).write_text(geojson_text(latest.footprints), "utf-8")
        if audit := results.register:
            audit.entries.to_file(fresh / folder.REGISTER_AUDIT, layer="audit", index=False)
            audit.corrected.to_file(
                fresh / folder.REGISTER_CORRECTED, layer="register", index=False
            )
        land_cover.result()

        seconds = {**results.stage_seconds, "report": time.perf_counter() - started}
        summary["stage_seconds"] = {stage: round(taken, 3) for stage, taken in seconds.items()}
        summary["files"] = sorted([folder.SUMMARY, *(path.name for path in fresh.iterdir())])
        (fresh / folder.SUMMARY).write_text(json.dumps(summary, indent=2) + "\n", "utf-8")
    return summary


def _write_land_cover(survey: MappedSurvey, fresh: Path, polygons: bool) -> None:
    write_land_cover(survey, fresh / folder.LAND_COVER)
    if polygons:
        write_polygons(fresh / folder.LAND_COVER, fresh / folder.LAND_COVER_POLYGONS)
