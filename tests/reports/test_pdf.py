import datetime
import io
import unicodedata
from dataclasses import replace

import cv2
import numpy as np
import pytest
import rasterio
from affine import Affine
from PIL import Image
from pypdf import PdfReader

from landwatch_contracts.manifest import SourceFile
from landwatch_reports import figures, site_report
from landwatch_reports.case_file import CaseFile, Entry, Source, render_case_file
from landwatch_reports.cases import cases_of
from landwatch_reports.field_photo import printable_photo
from landwatch_reports.sharp_picture import sharpen
from tests.reports.small_site import GRID, HOUSE, box, findings, site_results, survey

NOON = datetime.datetime(2026, 7, 2, 12, tzinfo=datetime.UTC)


def case_of(geometry=HOUSE, **columns):
    files = [SourceFile(name="flight.tif", sha256="ab" * 32)]
    [finding] = cases_of(findings([geometry], **{"status": "open"} | columns))
    before, after = Source(survey(3, False), files), Source(survey(7, True), files)
    return CaseFile("Kafr Test", finding, geometry, before, after, "default 0123", {})


def pages_of(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


def text_of(pdf):
    return "\n".join(page.extract_text() for page in pages_of(pdf))


def test_a_case_file_holds_what_a_notice_needs():
    text = text_of(render_case_file(case_of(parcel_id="P-17")))

    place = findings([HOUSE]).representative_point().to_crs(4326).iloc[0]
    for expected in (
        *("New building", "ILLEGAL", "forbidden_ground", "300.0 m²", "P-17", "10 m"),
        *("Before: 2026-03-01", "After: 2026-07-01", "default", "0123", "ab" * 32),
        f"{place.y:.6f}, {place.x:.6f}",
    ):
        assert expected in text


def test_arabic_and_korean_are_set_in_embedded_fonts_with_no_missing_glyph():
    page = pages_of(render_case_file(replace(case_of(), site="ببب 제주")))[0]

    fonts = {str(font["/BaseFont"]): font for font in page["/Resources"]["/Font"].values()}
    [arabic] = [font for name, font in fonts.items() if "NotoSansArabic" in name]
    # A letter that is joined has another glyph at the start, in the middle and at the end.
    assert arabic["/ToUnicode"].get_data().count(b"<0628>") >= 3
    assert "제주" in unicodedata.normalize("NFC", page.extract_text())


def test_users_text_is_never_markup():
    hostile = '#panic("x") *b* $x$ \\ ] \u202e\x00'
    history = [Entry(NOON, hostile, "Note", "x" * 3000)]

    text = text_of(render_case_file(replace(case_of(reason=hostile), history=history)))

    assert text.count('#panic("x") *b* $x$') == 2 and "\u202e" not in text


def test_a_withdrawn_finding_says_so():
    assert "no longer holds" in text_of(render_case_file(case_of(status="withdrawn")))


@pytest.mark.parametrize("geometry", [HOUSE.centroid, box(0, 0, 400, 300).buffer(-5).buffer(4)])
def test_a_point_or_a_wide_piece_of_land_gets_a_case_file(geometry):
    case = replace(case_of(geometry, kind="lost_field", confidence=None), before=None)

    assert "Seen: 2026-07-01" in text_of(render_case_file(case))


def test_a_cog_that_lies_off_is_moved_onto_the_aligned_picture(tmp_path):
    view = figures.close_view(HOUSE, GRID, 200)
    noise = np.random.default_rng(0).integers(0, 256, (400, 400, 3), np.uint8)
    ground = cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 2), None, 0, 255, cv2.NORM_MINMAX)
    frame = {"width": 400, "height": 400, "count": 3, "dtype": "uint8", "crs": GRID.crs}
    off = view.transform @ Affine.translation(-100 + 7, -100 - 4)
    with rasterio.open(tmp_path / "cog.tif", "w", transform=off, **frame) as cog:
        cog.write(ground.transpose(2, 0, 1))
    truth = ground[100:300, 100:300]
    blurred = cv2.GaussianBlur(truth, (0, 0), 1.5)

    assert np.array_equal(sharpen(blurred, view, str(tmp_path / "cog.tif")), truth)
    elsewhere = np.ascontiguousarray(blurred[::-1])
    assert sharpen(elsewhere, view, str(tmp_path / "cog.tif")) is elsewhere


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_field_photo_is_turned_upright_and_made_small(form):
    photo, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6  # Taken with the phone upright.
    Image.new("RGB", (2400, 600), "red").save(photo, form, exif=exif)

    small = Image.open(io.BytesIO(printable_photo(photo.getvalue())))

    assert small.size == (300, 1200) and small.getpixel((9, 9))[0] > 240


def test_a_photo_that_would_fill_the_memory_is_not_opened():
    bomb = io.BytesIO()
    Image.new("1", (9000, 9000)).save(bomb, "PNG")

    assert printable_photo(bomb.getvalue()) is None
    assert printable_photo(b"\xff\xd8\xff cut short") is None


def test_the_site_report_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(site_report, "PICTURED", 1)
    monkeypatch.setattr(site_report, "LISTED", 3)

    text = text_of(site_report.render_site_report(site_results(findings=findings([HOUSE] * 5))))

    assert "Further findings" in text and "the 2 least urgent" in text and "27,200" in text


def test_a_site_with_no_findings_gets_a_report():
    pdf = site_report.render_site_report(site_results(findings=findings([])))

    assert "There are none." in text_of(pdf)
