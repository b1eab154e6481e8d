"""The options that `train`, `refine`, `evaluate`, `compare` and `tune` share."""

import functools
import importlib.util
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from landwatch.progress import progress_bars
from landwatch_contracts.enums import LandCover
from landwatch_contracts.errors import InputError

Command = Callable[..., Any]
PATH = click.Path(path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
POSITIVE = click.FloatRange(0, 1e6, min_open=True)
ARCHITECTURES = (
    "fine-unet",
    "light-unet",
    "unet-resnet50",
    "unet-resnet101",
    "segnet",
    "deeplabv3plus-resnet18",
    "deeplabv3plus-resnet50",
    "sam-vit-base",
    "sam-vit-large",
)


def need(*modules: str) -> None:
    """The plain install has no torch."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise InputError(
                f"This needs {module}. Install it with: pip install 'landwatch[train]'"
            )


@contextmanager
def training_progress() -> Iterator[Callable[[str, int, int], None]]:
    """Bars on a terminal. A log gets a line a minute, as silence would look like a hang."""
    last = time.monotonic()

    def log(task: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > 60:
            click.echo(f"{task}: {done / total:.0%}", err=True)
            last = time.monotonic()

    with progress_bars() as bars:
        yield bars if sys.stderr.isatty() else log


def data_options(command: Command) -> Command:
    """Hands the command `sources`, a `Sources`."""

    @click.argument("data", metavar="DATA...", nargs=-1, required=True, type=PATH)
    @click.option("--register", type=PATH, help="The buildings on the orthophotos.")
    @click.option("--labels", type=PATH, help="Polygons on the orthophotos, each with its class.")
    @click.option("--class-column", default="class", metavar="NAME", help="In --labels: class.")
    @click.option(
        "--source", "only", multiple=True, metavar="NAME", help="Use only this source's tiles."
    )
    @click.option("--crs", metavar="CRS", help="The CRS of files that name none: EPSG:32636.")
    @functools.wraps(command)
    def bundled(data: tuple[Path, ...], **given: Any) -> Any:
        from landwatch_training.sources import Sources

        fields = {
            name: given.pop(name) for name in ("register", "labels", "class_column", "crs", "only")
        }
        return command(sources=Sources(data, **fields), **given)

    return bundled


def budget_options(command: Command) -> Command:
    """Hands the command `settings`, a `Settings`."""

    @click.option("--steps", type=click.IntRange(1), help="How many batches to train on: 600.")
    @click.option("--minutes", type=POSITIVE, help="Train this long, or until --steps if sooner.")
    @click.option("--batch", type=click.IntRange(2), default=8, help="Crops in a batch: 8.")
    @click.option(
        "--crop",
        "crop_px",
        type=click.Choice(range(64, 1025, 32)),
        default=192,
        metavar="PX",
        help="The side of a crop, a multiple of 32: 192.",
    )
    @click.option(
        "--optimiser",
        type=click.Choice(["adamw", "muon"]),
        default="adamw",
        help="adamw. Over thousands of steps muon learns more.",
    )
    @click.option(
        "--learning-rate",
        type=POSITIVE,
        metavar="RATE",
        help="0.0002, or 0.001 for fresh weights; with muon 2.5 times that.",
    )
    @click.option(
        "--class-weight",
        "class_weights",
        type=(click.Choice([cover.name.lower() for cover in LandCover]), POSITIVE),
        multiple=True,
        metavar="CLASS WEIGHT",
        help="In place of the weight that balances the class.",
    )
    @click.option(
        "--seed",
        type=click.IntRange(0, 2**31),
        default=0,
        metavar="N",
        help="Of the crops and of fresh weights.",
    )
    @functools.wraps(command)
    def bundled(**given: Any) -> Any:
        from landwatch_training.settings import Settings

        fields = {name: given.pop(name) for name in Settings.model_fields if name in given}
        fields["class_weights"] = dict(fields["class_weights"])
        if not fields["steps"]:
            fields["steps"] = 10**9 if fields["minutes"] else Settings().steps
        try:
            settings = Settings(**fields)
        except ValueError as error:  # click's ranges let NaN through.
            raise click.UsageError("Give numbers for --minutes and --learning-rate.") from error
        return command(settings=settings, **given)

    return bundled


def start_options(command: Command) -> Command:
    """Hands the command `architecture` and `origin`, as `Start.choose` takes them."""
    architecture = click.option("--architecture", type=click.Choice(ARCHITECTURES))
    origin = click.option(
        "--from",
        "origin",
        metavar="DIR|published|random",
        help="The starting weights: the default model's, or a published encoder's.",
    )
    return architecture(origin(command))
