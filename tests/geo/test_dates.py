from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from landwatch_geo.dates import find_date


@pytest.mark.parametrize(
    "name",
    [
        "delta_2026-03-16", "delta20260316", "2026_03_16 north", "2026.3.16", "2026 03 16",
        "DJI_202603161042_001", "20260316104201", "20260316T104201Z", "2026:03:16 10:42:01+00:00",
        "16-03-2026", "03-16-2026", "16.3.2026", "16 March 2026", "16MAR2026", "March 16th, 2026",
        "2026-Mar-16", "2026-W12", "2026W121", "드론 2026년 3월 16일", "2026. 3. 16.",
        "مسح ٢٠٢٦-٠٣-١٦", "16 مارس 2026", "plot 12 2026-03-16", "153824_204256_20260316",
    ],
)  # fmt: skip
def test_the_usual_spellings(name):
    assert find_date(name) == date(2026, 3, 16)


@pytest.mark.parametrize(
    "name",
    [
        "odm_orthophoto", "01-02-2026", "26-03-16", "2026-03", "2026-13-01", "20260230",
        "153824_204256_154144_204576", "201404_13SED190110", "120260316", "market 16 2026",
        "tile_2048_10_12",
    ],
)  # fmt: skip
def test_what_could_be_another_day_or_is_none_gives_no_date(name):
    assert find_date(name) is None


@given(
    st.dates(date(1950, 1, 8), date(2034, 12, 24)),
    st.sampled_from(["%Y%m%d", "%F", "%G-W%V-%u", "%d %b %Y"]),
)
def test_any_day_is_found_again(day, form):
    assert find_date(f"site 7_{day:{form}}_rgb") == day
