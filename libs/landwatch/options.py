"""The options that say how to read a file, shared by `run`, `upload` and `layer`."""

import functools
from collections.abc import Callable
from typing import Any

import click

from landwatch_contracts.enums import LayerKind

Command = Callable[..., Any]
Table = dict[str, tuple[str, str, str]]
"""For each field of an options model: its flags, its value's name, and its help."""

IMAGERY: Table = {
    "crs": ("--crs", "CRS", "The CRS of files that name none, such as EPSG:32636."),
    "bounds": ("--bounds", "W,S,E,N", "The edges of a picture that has no georeference."),
    "centre": ("--centre --center", "LON,LAT", "Or its centre, with --resolution."),
    "resolution_m": ("--resolution", "METRES", "The ground that one of its pixels spans."),
}
LAYER: Table = {
    "zones_are": (
        "--zones-are",
        "allowed|forbidden",
        "What zones with no `buildable` column mean. `allowed` forbids all other ground.",
    ),
    "crs": IMAGERY["crs"],
    "encoding": ("--encoding", "NAME", "The encoding of a Shapefile, CSV or DXF, such as cp949."),
    "layer": (
        "--layer",
        "NAME",
        "The layer, sheet or folder to read. This and the other options for layers can be given "
        "for one kind alone, as in --layer register=buildings.",
    ),
    "buffer_m": ("--buffer", "METRES", "The distance to keep from assets that give none."),
    "id_column": ("--id-column", "NAME", "The column of ids."),
    "name_column": ("--name-column", "NAME", "The column of names."),
    "buildable_column": ("--buildable-column", "NAME", "The zones' column of yes or no."),
    "buffer_column": ("--buffer-column", "NAME", "The assets' column of distances in metres."),
    "geometry_column": ("--geometry-column", "NAME", "A table's column of WKT."),
    "x_column": ("--x-column", "NAME", "A table's column of longitude or easting."),
    "y_column": ("--y-column", "NAME", "A table's column of latitude or northing."),
}
LISTS = ("bounds", "centre")


def imagery_options(command: Command) -> Command:
    """Hands the command `imagery`, an `ImageryOptions`."""
    return _bundle(command, "imagery", "ImageryOptions", IMAGERY)


def layer_options(command: Command) -> Command:
    """Hands the command `layer_options`, a `LayerOptions`."""
    return _bundle(command, "layer_options", "LayerOptions", LAYER)


def _bundle(command: Command, argument: str, model: str, table: Table) -> Command:
    @functools.wraps(command)
    def bundled(*args: Any, **given: Any) -> Any:
        from pydantic import ValidationError

        from landwatch_geo import options

        fields, by_kind = _sort_out({f: click.get_current_context().params[f] for f in table})
        try:
            bundle = getattr(options, model)(**fields, **(by_kind if table is LAYER else {}))
        except ValidationError as error:
            fault = error.errors()[0]
            flags, form, _ = next(table[field] for field in fault["loc"] if field in table)
            message = f"{fault['msg']}. Give {form}."
            raise click.BadParameter(message, param_hint=flags.split()[0]) from error
        others = {name: value for name, value in given.items() if name not in table}
        return command(*args, **others, **{argument: bundle})

    present = {param.name for param in getattr(command, "__click_params__", [])}
    for field, (flags, form, text) in reversed(table.items()):
        if field not in present:  # Both tables have --crs.
            click.option(*flags.split(), field, metavar=form, help=text, multiple=True)(bundled)
    return bundled


def _sort_out(given: dict[str, tuple[str, ...]]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The values for all files, and those written as KIND=VALUE."""
    fields: dict[str, Any] = {}
    by_kind: dict[str, dict[str, str]] = {}
    for field, values in given.items():
        for value in values:
            kind, _, rest = value.partition("=")
            if rest and kind in list(LayerKind):
                by_kind.setdefault(kind, {})[field] = rest
            else:
                fields[field] = value.replace(",", " ").split() if field in LISTS else value
    return fields, {"by_kind": by_kind}
