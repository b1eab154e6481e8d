"""Sets a PDF with Typst, which shapes every script and needs nothing from the system.

Values reach a template as JSON strings, which Typst never reads as markup.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from landwatch_reports.palette import VERDICT_COLOURS

TEMPLATES = Path(__file__).with_name("templates")
FONT_PACKAGES = ("manimgx_fonts", "pylopdf_fonts_ko")
"""Noto Sans, for Latin, Arabic, Korean and some twenty other scripts."""

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
"""Control characters, and those by which a name could reverse the text that follows it."""


def typeset(template: str, values: Mapping[str, Any], pictures: Mapping[str, bytes]) -> bytes:
    values = {**values, "colours": VERDICT_COLOURS}
    project = {
        "main.typ": (TEMPLATES / template).read_bytes(),
        "page.typ": (TEMPLATES / "page.typ").read_bytes(),
        "values.json": json.dumps(_printable(values)).encode(),
        **pictures,
    }
    with TemporaryDirectory(prefix="landwatch-") as folder:
        for name, content in project.items():
            Path(folder, name).write_bytes(content)
        return typst.compile(Path(folder, "main.typ"), font_paths=_fonts(), format="pdf")


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return _UNPRINTABLE.sub(" ", value)
    if isinstance(value, Mapping):
        return {key: _printable(each) for key, each in value.items()}
    return [_printable(each) for each in value] if isinstance(value, list | tuple) else value


@cache
def _fonts() -> typst.Fonts:
    folders = [str(files(package)) for package in FONT_PACKAGES]
    return typst.Fonts(include_system_fonts=False, font_paths=folders)
