"""A browser's date field takes "26" for the year 26, which would reorder a site's surveys."""

import datetime

from landwatch_contracts.errors import InputError
from landwatch_geo.dates import YEARS

FIRST_YEAR = 1900


def check_flight_date(date: datetime.date | None) -> None:
    if date and not FIRST_YEAR <= date.year < YEARS.stop:
        raise InputError(f"No survey was flown in the year {date.year}. Give all four digits.")
