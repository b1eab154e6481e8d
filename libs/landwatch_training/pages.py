"""The evaluation report and the review page, each one self-contained file."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

import jinja2

from landwatch_contracts.doubts import DOUBTS_FILE
from landwatch_models.labels import describe
from landwatch_training import overlays, tables
from landwatch_training.destination import make_folder
from landwatch_training.evaluation import Evaluation, Scores
from landwatch_training.overlays import Overlay

REPORT_FILE = "evaluation.html"
SCORES_FILE = "evaluation.json"
REVIEW_FILE = "review.html"


def write_report(evaluations: Sequence[Evaluation], out: Path) -> None:
    """The page, and every figure as JSON."""
    _write(out / REPORT_FILE, evaluations=evaluations, tables=tables)
    models = [
        {
            "name": e.name,
            "training": e.training,
            "regions": {r: _all(s) for r, s in e.regions.items()},
        }
        for e in evaluations
    ]
    (out / SCORES_FILE).write_text(json.dumps({"format": 1, "models": models}, indent=1))


def write_review(worst: Sequence[Overlay], dropped: Collection[str], tiles: int, out: Path) -> None:
    unshown = sorted(set(dropped) - {overlay.name for overlay in worst})
    _write(out / REVIEW_FILE, worst=worst, dropped=dropped, unshown=unshown, tiles=tiles)
    doubts = [{"tile": o.name, "disagreement": o.badness, "picture": o.picture} for o in worst]
    (out / DOUBTS_FILE).write_text(json.dumps({"format": 1, "tiles": doubts}))


def _all(scores: Scores) -> dict[str, object]:
    classes = {
        cover.name.lower(): {
            name: getattr(m, name) for name in ("precision", "recall", "f1", "iou")
        }
        for cover, m in scores.pixels.classes.items()
    }
    rows = enumerate(scores.pixels.confusion.tolist())
    confusion = {describe(label): counts for label, counts in rows if any(counts)}
    return {**scores.figures(), "classes": classes, "confusion": confusion}


def _write(path: Path, **values: object) -> None:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("landwatch_training"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    make_folder(path.parent)
    path.write_text(pages.get_template(path.name).render(colours=overlays, **values), "utf-8")
