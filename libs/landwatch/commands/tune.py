"""`landwatch tune`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from landwatch.training_options import PATH, data_options, need, training_progress

if TYPE_CHECKING:
    from landwatch_training.sources import Sources


@click.command(context_settings={"show_default": True})
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The tuned model's folder.")
@click.option("--model", type=PATH, metavar="DIR", help="A model folder, in place of the default.")
@data_options
@click.option("--population", type=click.IntRange(4, 1000), default=50)
@click.option("--mutation", type=click.FloatRange(0, 1), default=0.05, help="Each gene's chance.")
@click.option("--generations", type=click.IntRange(1), default=200)
@click.option("--patience", type=click.IntRange(1), default=20, help="Generations with no gain.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
def command(sources: "Sources", out: Path, model: Path | None, **evolution: Any) -> None:
    """Find the thresholds that outline your region's buildings best.

    A genetic algorithm tunes them on the validation split, and random search gets as many tries.
    DATA is orthophotos with --register or --labels, or folders of tiles with an index.json.
    """
    need("pygad")
    from landwatch_models.model import load_model
    from landwatch_training.search import Evolution
    from landwatch_training.tables import Table, print_tables
    from landwatch_training.tuning import SPACE, tune

    loaded = load_model(model)
    with training_progress() as show, sources.tiles() as tiles:
        results = tune(loaded, tiles, out, Evolution(**evolution), show)
    rows: list[list[str | float]] = [
        [r.method, str(r.tries), r.tuned_score, r.held_out_score, *map(str, r.thresholds.values())]
        for r in results
    ]
    title = "The mean of building IoU and F1 per building"
    print_tables(Table(title, ["Method", "Tries", "Where tuned", "Held out", *SPACE], rows))
    if results[1].held_out_score < results[0].held_out_score:
        click.echo(
            "The tuned thresholds do worse on held-out ground, so the earlier ones are kept."
        )
    click.echo(f"Model: {click.format_filename(out)}")
