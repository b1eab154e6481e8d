"""The figures of a site, as `summary.json` holds them."""

from importlib.metadata import version
from typing import Any

from landwatch_analysis.results import GroundSummary, RegisterAudit, SiteResults
from landwatch_analysis.survey import MappedSurvey
from landwatch_contracts.enums import EntryResult, Kind, Verdict
from landwatch_reports.folder import SUMMARY_FORMAT

SUMMARY_VERSION = 1


def summarise(results: SiteResults) -> dict[str, Any]:
    """The top-level `transitions_m2` and `patch_ssim` are the latest survey's."""
    latest = results.surveys[-1]
    ground = results.summaries[latest.id]
    findings, buildings = results.findings, latest.footprints
    return {
        "format": SUMMARY_FORMAT,
        "version": SUMMARY_VERSION,
        "landwatch": version("landwatch"),
        "site": results.name,
        "model": results.model,
        "crs": latest.grid.crs,
        "resolution_m": latest.grid.resolution_m,
        "findings": {
            "total": len(findings),
            "by_verdict": {each: int((findings["verdict"] == each).sum()) for each in Verdict},
            "by_kind": {each: int((findings["kind"] == each).sum()) for each in Kind},
        },
        "buildings": {"total": len(buildings), "area_m2": round(float(buildings.area.sum()), 1)},
        "surveys": [_survey(each, results.summaries[each.id]) for each in results.surveys],
        "transitions_m2": ground.transitions_m2,
        "patch_ssim": ground.patch_ssim,
        "register": _register(results.register) if results.register else None,
        "layers": {
            kind: {"name": layer.name, "version": layer.version, "rows": len(layer.frame)}
            for kind, layer in results.layers.items()
        },
    }


def _survey(survey: MappedSurvey, ground: GroundSummary) -> dict[str, Any]:
    alignment = survey.alignment
    shift_m = round(alignment.shift_m, 3)
    return {
        "id": survey.id,
        "name": survey.name,
        "date": survey.date.isoformat() if survey.date else None,
        "area_m2": round(survey.coverage.area, 1),
        "quality": survey.quality.model_dump(mode="json"),
        "shift_m": shift_m,
        "residual_m": round(alignment.residual_m, 3),
        "alignment": alignment.model_dump(mode="json") | {"shift_m": shift_m},
    } | ground.model_dump(mode="json")


def _register(audit: RegisterAudit) -> dict[str, Any]:
    counts = {each: int((audit.entries["result"] == each).sum()) for each in EntryResult}
    seen = len(audit.entries) - counts[EntryResult.NOT_SEEN]
    return {
        "entries": counts,
        "agreement": round(counts[EntryResult.CONFIRMED] / seen, 4) if seen else None,
        "added": int((audit.corrected["action"] == "added").sum()),
        "offset_east_m": round(audit.offset_east_m, 3),
        "offset_north_m": round(audit.offset_north_m, 3),
    }
