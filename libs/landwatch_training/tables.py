"""Scores as tables, the same on a terminal and on a page."""

from collections.abc import Sequence
from typing import NamedTuple

from landwatch_contracts.enums import LandCover
from landwatch_models.labels import describe
from landwatch_training.evaluation import Evaluation, Scores

HEADINGS = {
    "accuracy": "Accuracy",
    "mean_accuracy": "Mean accuracy",
    "mean_iou": "Mean IoU",
    "weighted_iou": "Weighted IoU",
    "per_building_f1": "F1 per building",
    "per_building_f1_unverified": "with no classifier",
    "seconds_per_km2": "s/km²",
}


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    """Text or a float, which is shown to three places."""


def _figures(scores: Scores) -> list[str | float]:
    *shares, seconds = map(scores.figures().__getitem__, HEADINGS)
    return [scores.pixels.matches(LandCover.BUILDING).iou, *shares, f"{seconds:.1f}"]


def by_model(evaluations: Sequence[Evaluation]) -> list[Table]:
    """A table for each region."""
    trained = any(evaluation.training for evaluation in evaluations)
    return [
        Table(
            region,
            ["Model", "Building IoU", *HEADINGS.values(), *["Training"] * trained],
            [[e.name, *_figures(e.regions[region]), *[e.training] * trained] for e in evaluations],
        )
        for region in evaluations[0].regions
    ]


def by_region(evaluation: Evaluation) -> Table:
    rows = [[region, *_figures(scores)] for region, scores in evaluation.regions.items()]
    return Table(
        f"{evaluation.name}, by region", ["Region", "Building IoU", *HEADINGS.values()], rows
    )


def by_class(evaluation: Evaluation) -> Table:
    rows: list[list[str | float]] = [
        [region, cover.name.lower(), m.precision, m.recall, m.f1, m.iou]
        for region, scores in evaluation.regions.items()
        for cover, m in scores.pixels.classes.items()
    ]
    headings = ["Region", "Class", "Precision", "Recall", "F1 (Dice)", "IoU"]
    return Table(f"{evaluation.name}, by class", headings, rows)


def confusion(scores: Scores) -> Table:
    rows: list[list[str | float]] = [
        [describe(label), *(counts / counts.sum()).tolist(), f"{counts.sum():,}"]
        for label, counts in enumerate(scores.pixels.confusion)
        if counts.any()
    ]
    headings = ["Label", *(cover.name.lower() for cover in LandCover), "Pixels"]
    return Table("Confusion: the share of each label that was given each class", headings, rows)


def print_tables(*tables: Table) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Shown

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200  # A log or a pipe would get 80 columns, and cut names short.
    for title, headings, rows in tables:
        shown = Shown(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
        for heading, cell in zip(headings, rows[0] if rows else headings, strict=True):
            shown.add_column(
                heading, justify="left" if isinstance(cell, str) else "right", overflow="fold"
            )
        for row in rows:
            shown.add_row(*(cell if isinstance(cell, str) else f"{cell:.3f}" for cell in row))
        console.print(shown)
