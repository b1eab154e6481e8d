"""Dates in the names of files and folders. A spelling that could mean two days is no date."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

YEARS = range(1950, date.today().year + 10)
"""So that the pixel offset in a name such as `tile_2048_10_12` is no year."""
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
ARABIC_MONTHS = (
    *("يناير", "فبراير", "مارس", "أبريل", "مايو", "يونيو", "يوليو"),
    *("أغسطس", "سبتمبر", "أكتوبر", "نوفمبر", "ديسمبر"),
)
MONTH_NUMBERS = {
    spelling: number
    for number, (english, arabic) in enumerate(zip(MONTHS, ARABIC_MONTHS, strict=True), 1)
    for spelling in (english, english[:3], arabic, arabic.replace("أ", "\N{ARABIC LETTER ALEF}"))
} | {"sept": 9}

_YEAR, _DAY = r"(?P<year>\d{4})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = rf"(?<![a-z])(?P<month>{'|'.join(MONTH_NUMBERS)})(?![a-z])"
_MARK, _GAP = r"(?P<mark>[-_./:–]|\.? )", r"[-_., ]{0,2}"
SPELLINGS = [
    re.compile(rf"(?<!\d){spelling}(?!\d)")
    for spelling in (
        rf"{_YEAR}{_MARK}(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:(?:[01]\d|2[0-3])(?:[0-5]\d){{1,2}})?",
        rf"{_YEAR}[년年][ _]?(?P<month>\d\d?)[월月][ _]?(?P<day>\d\d?)",
        rf"{_YEAR}[-_ ]?w(?P<week>\d\d?)(?:-?(?P<weekday>[1-7]))?",
        rf"{_NAME}{_GAP}{_DAY}[-_., ]{{1,2}}{_YEAR}",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        rf"{_YEAR}{_GAP}{_NAME}{_GAP}{_DAY}",
        rf"(?P<one>\d\d?){_MARK}(?P<other>\d\d?)(?P=mark){_YEAR}",
    )
]


def find_date(name: str) -> date | None:
    """The date in a name, in any script's digits. An ISO week stands for its Monday."""
    return next(_dates(unicodedata.normalize("NFKC", name).lower()), None)


def has_unclear_date(name: str) -> bool:
    """True for a name whose only date is one such as 01-02-2026."""
    match = SPELLINGS[-1].search(name)
    return bool(match and int(match["year"]) in YEARS and not find_date(name))


def _dates(text: str) -> Iterator[date]:
    for spelling in SPELLINGS:
        for match in spelling.finditer(text):
            with suppress(ValueError):
                if (found := _as_date(match.groupdict())).year in YEARS:
                    yield found


def _as_date(parts: dict[str, str]) -> date:
    year = int(parts["year"])
    if "week" in parts:
        return date.fromisocalendar(year, int(parts["week"]), int(parts["weekday"] or 1))
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month < day <= 12:
            raise ValueError("Either number could be the month.")
        return date(year, month, day)
    return date(year, MONTH_NUMBERS.get(parts["month"]) or int(parts["month"]), int(parts["day"]))
