"""The before and after pictures of a digest's most urgent findings."""

from collections.abc import Sequence

from landwatch_notifier.digest import Feature
from landwatch_platform.errors import is_outage
from landwatch_platform.logs import log
from landwatch_platform.work import Backends

Pictures = dict[str, bytes]
"""JPEGs, by `before` and `after`."""


def pictures_of(backends: Backends, features: Sequence[Feature]) -> dict[str, Pictures]:
    """By finding. An alert without pictures is better than none, so only an outage raises."""
    try:
        return _draw(backends, features) if features else {}
    except Exception as error:
        if is_outage(error):
            raise
        log.exception("The alert goes without pictures")
        return {}


def _draw(backends: Backends, features: Sequence[Feature]) -> dict[str, Pictures]:
    # A notifier that has only webhooks never pays for these.
    from geopandas import GeoDataFrame

    from landwatch_platform.stored_evidence import evidence_steps
    from landwatch_platform.stored_surveys import load_surveys
    from landwatch_reports.evidence import evidence_pictures

    findings = [feature["properties"] for feature in features]
    ids = (finding[key] for finding in findings for key in ("before_survey", "after_survey"))
    with backends.work() as work:
        steps = evidence_steps(work, findings[0]["site"], ids)
        surveys = dict(zip(steps, load_surveys(work, list(steps.values())), strict=True))
    grid = surveys[findings[0]["after_survey"]].grid
    shapes = GeoDataFrame.from_features(features, crs=4326).geometry.to_crs(grid.crs)
    pictures = {}
    for finding, shape in zip(findings, shapes, strict=True):
        before, after = surveys.get(finding["before_survey"]), surveys[finding["after_survey"]]
        image = before.image if before else None
        earlier, later = evidence_pictures(shape, image, after.image, grid)
        pictures[finding["id"]] = ({"before": earlier} if earlier else {}) | {"after": later}
    return pictures
