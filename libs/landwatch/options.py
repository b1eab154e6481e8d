"""The options that say how to read a file, shared by `run`, `upload` and `layer`."""

import functools
from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., Any]


class Numbers(click.ParamType):  # type: ignore[type-arg]
    """Several numbers in one argument, apart by commas or spaces."""

    name = "numbers"

    def __init__(self, count: int) -> None:
        self.count = count

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        parts = str(value).replace(",", " ").split()
        if len(parts) != self.count:
            self.fail(f"give {self.count} numbers with commas between them.", param, ctx)
        return tuple(click.FloatRange(-1e9, 1e9).convert(part, param, ctx) for part in parts)


IMAGERY: dict[str, tuple[list[str], dict[str, Any]]] = {
    "crs": (["--crs"], {"metavar": "CRS", "help": "The CRS of files that name none: EPSG:32636."}),
    "bounds": (
        ["--bounds"],
        {
            "type": Numbers(4),
            "metavar": "W,S,E,N",
            "help": "The edges of a picture that has no georeference.",
        },
    ),
    "centre": (
        ["--centre", "--center"],
        {"type": Numbers(2), "metavar": "LON,LAT", "help": "Or its centre, with --resolution."},
    ),
    "resolution_m": (
        ["--resolution"],
        {"type": float, "metavar": "METRES", "help": "The ground that one of its pixels spans."},
    ),
}
LAYER: dict[str, tuple[list[str], dict[str, Any]]] = {
    "zones_are": (
        ["--zones-are"],
        {
            "type": click.Choice(["allowed", "forbidden"]),
            "help": "What zones with no `buildable` column mean. With `allowed`, all other ground is forbidden.",
        },
    ),
    "crs": IMAGERY["crs"],
    "encoding": (
        ["--encoding"],
        {"metavar": "NAME", "help": "The encoding of a Shapefile, CSV or DXF: cp949, cp1256."},
    ),
    "layer": (
        ["--layer"],
        {"metavar": "NAME", "help": "The layer, sheet or folder to read, in a file with several."},
    ),
    "buffer_m": (
        ["--buffer"],
        {
            "type": float,
            "metavar": "METRES",
            "help": "The distance to keep from assets that give none.",
        },
    ),
} | {
    f"{column}_column": (
        [f"--{column}-column"],
        {"metavar": "NAME", "help": f"The column of {holds}."},
    )
    for column, holds in {
        "id": "ids",
        "name": "names",
        "buildable": "yes or no for each zone",
        "buffer": "metres to keep from each asset",
        "geometry": "WKT in a table",
        "x": "longitude or easting in a table",
        "y": "latitude or northing in a table",
    }.items()
}


def imagery_options(command: Command) -> Command:
    """Hands the command `imagery`, an `ImageryOptions`."""
    return _bundle(command, "imagery", "ImageryOptions", IMAGERY)


def layer_options(command: Command) -> Command:
    """Hands the command `layer_options`, a `LayerOptions`."""
    return _bundle(command, "layer_options", "LayerOptions", LAYER)


def _bundle(
    command: Command, argument: str, model: str, table: dict[str, tuple[list[str], dict[str, Any]]]
) -> Command:
    @functools.wraps(command)
    def bundled(*args: Any, **given: Any) -> Any:
        from pydantic import ValidationError

        from landwatch_geo import options

        values = click.get_current_context().params
        try:
            bundle = getattr(options, model)(**{field: values[field] for field in table})
        except ValidationError as error:
            fault = error.errors()[0]
            flag = table[str(fault["loc"][0])][0][0]
            raise click.BadParameter(fault["msg"], param_hint=flag) from error
        others = {name: value for name, value in given.items() if name not in table}
        return command(*args, **others, **{argument: bundle})

    present = {param.name for param in getattr(command, "__click_params__", [])}
    for field, (flags, settings) in reversed(table.items()):
        if field not in present:  # Both tables have --crs.
            click.option(*flags, field, **settings)(bundled)
    return bundled
