"""The same ground in another position or CRS gives the same result."""

import pytest

from benchmarks.same_ground import against_itself, area_errors


@pytest.mark.parametrize("epsg", [22992, 5186, 3857])
def test_areas_are_geodesic(epsg, tmp_path):
    place = {22992: "Egypt", 5186: "Korea", 3857: "Norway"}[epsg]
    assert max(area_errors(place, epsg, tmp_path)) < 0.005


def test_kampala_against_itself_shows_no_change(shared_data, tmp_path):
    image = shared_data / "surveys" / "kampala" / "ortho.tif"
    error_m, findings = against_itself(image, 3.0, tmp_path)
    assert error_m < 0.15 and findings == []
