"""`landwatch train-classifier`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from landwatch.training_options import PATH, data_options, need, training_progress

if TYPE_CHECKING:
    from landwatch_training.sources import Sources


@click.command(context_settings={"show_default": True})
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The new model folder.")
@click.option("--model", type=PATH, metavar="DIR", help="A model folder, in place of the default.")
@data_options
@click.option("--scenes", type=click.IntRange(1), default=2000, help="Crops to find mistakes in.")
@click.option("--steps", type=click.IntRange(1), default=500, help="Batches of 96 candidates.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
def command(
    sources: "Sources", out: Path, model: Path | None, scenes: int, steps: int, seed: int
) -> None:
    """Teach a model's classifier which of its buildings are mistakes.

    DATA is orthophotos with --register or --labels, or folders of tiles with an index.json.
    """
    need("torch", "onnx")
    from landwatch_models.model import load_model
    from landwatch_training.tables import Table, print_tables
    from landwatch_training.verifier_training import train_verifier

    loaded = load_model(model)
    with training_progress() as show, sources.tiles() as tiles:
        card = train_verifier(loaded, tiles, out, scenes, steps, seed, show)
    rows: list[list[str | float]] = [
        [region, name.replace("_", " "), f"{count:.0f}"]
        + [scores[f"{name}_{measure}"] for measure in ("precision", "recall", "f1")]
        for region, scores in card.classifier_scores.items()
        for name, count in (
            ("building", scores["candidates"] - scores["wrong"]),
            ("not_building", scores["wrong"]),
        )
    ]
    headings = ["Region", "Class", "Candidates", "Precision", "Recall", "F1"]
    print_tables(Table("The classifier alone, on held-out ground", headings, rows))
    click.echo(f"Model: {click.format_filename(out)}")
