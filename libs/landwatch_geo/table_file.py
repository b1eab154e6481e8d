"""Layers kept in spreadsheets, with a column of WKT or two of coordinates."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from landwatch_geo import cells
from landwatch_geo.rows import Request, Rows, listed

SEPARATORS = ",;\t|"
TITLE_ROWS = 30
"""How far down the header may be."""


def read_csv(path: Path, request: Request) -> Rows:
    text = path.read_text(request.options.encoding or "utf-8").removeprefix("\ufeff")
    top = [line[:10_000] for line in islice(io.StringIO(text), TITLE_ROWS)]
    for separator in SEPARATORS:
        lines = [next(csv.reader([line], delimiter=separator), []) for line in top]
        if (header := header_row(lines, request)) is not None:
            break
    else:
        raise no_geometry(top[:1], request)
    try:
        grid = pd.read_csv(
            io.StringIO(text.split("\n", header)[-1]),
            sep=separator,
            header=None,
            dtype=str,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise request.error(
            f"has rows that do not fit its header ({str(error).split('error: ')[-1].strip()}). "
            "Put quotes around cells that hold the separator, as WKT does."
        ) from error
    return table_rows(grid.set_axis(grid.index + header + 1), request)


def header_row(lines: Iterable[Sequence[Any]], request: Request) -> int | None:
    """The first that names the columns of a geometry."""
    for number, line in enumerate(lines):
        names = [cell for cell in line if isinstance(cell, str)]
        wkt, x, y = (request.columns_for(role, names) for role in ("geometry", "x", "y"))
        if wkt or (x and y):
            return number
    return None


def no_geometry(first_row: Sequence[str], request: Request) -> Exception:
    return request.error(
        f"has no column of WKT and no pair of coordinates; it starts with {listed(first_row)}. "
        "Name them with --geometry-column, or with --x-column and --y-column."
    )


def table_rows(grid: pd.DataFrame, request: Request) -> Rows:
    """`grid` holds text, with the header in its first row."""
    names = cells.texts(grid.iloc[0]).fillna("").tolist()
    table = grid.iloc[1:].set_axis(names, axis=1)
    table = table[(table.fillna("") != "").any(axis=1)]
    wkt, x, y = (request.columns_for(role, names) for role in ("geometry", "x", "y"))
    for name in (*request.wanted(names), *wkt, *x, *y):
        if names.count(name) > 1:
            raise request.error(f"has two columns named {name!r}. Rename one.")
    rows = Rows(table[request.wanted(names)], np.empty(0), None, [name for name in names if name])
    rows.from_table = True
    if wkt and not (x and y and request.options.x_column):
        rows.shapes, rows.crs = _parse_shapes(cells.texts(table[wkt[0]]), request)
        rows.notes.append(f"Geometry from {wkt[0]!r}.")
    else:
        xs, ys = (cells.numbers(table[name], request).to_numpy() for name in (x[0], y[0]))
        rows.shapes = np.where(np.isnan(xs + ys), np.array(None), shapely.points(xs, ys))
        rows.notes.append(f"Points from {x[0]!r} (east) and {y[0]!r} (north).")
    return rows


def _parse_shapes(text: pd.Series, request: Request) -> tuple[NDArray[Any], str | None]:
    """WKT, or the extended WKT and hexadecimal WKB that PostGIS exports."""
    text = text.mask(text.str.lower().isin(cells.NO_VALUE))
    tagged = text.str.startswith("SRID=", na=False)
    srids = set(text[tagged].str.extract(r"SRID=(\d+);", expand=False).dropna().astype(int))
    bare = text.str.replace(r"^SRID=\d+;", "", regex=True).to_numpy(object, na_value=None)
    binary = text.str.fullmatch(r"0[01][0-9A-Fa-f]+", na=False).to_numpy(bool)
    shapes = np.empty(len(bare), object)
    shapes[~binary] = shapely.from_wkt(bare[~binary], on_invalid="fix")
    shapes[binary] = shapely.from_wkb(bare[binary], on_invalid="fix")
    for row, value in text[shapely.is_missing(shapes)].dropna().head(1).items():
        raise request.error(
            f"has {value[:40]!r} in row {row} of {text.name!r}, which is not whole WKT. "
            "Correct it. A spreadsheet cuts off cells at 32,767 characters."
        )
    srids |= set(shapely.get_srid(shapes[binary]).tolist()) - {0}
    if len(srids) > 1:
        raise request.error(f"mixes the CRSs {listed(sorted(srids))}. Export it in one.")
    return shapes, f"EPSG:{srids.pop()}" if srids else None
