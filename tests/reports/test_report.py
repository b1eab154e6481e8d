import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from landwatch_contracts.enums import LayerKind
from landwatch_geo.alignment import Alignment
from landwatch_geo.quality import Quality
from landwatch_reports import report, words
from landwatch_reports.summary import summarise
from tests.reports.small_site import HOUSE, box, findings, layer, register_audit, site_results


class Page(HTMLParser):
    def __init__(self, results):
        super().__init__()
        self.html = report.render_report(results, summarise(results))
        self.tags, self.parts = [], []
        self.feed(self.html)
        self.text = " ".join("".join(self.parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self.parts.append("" if tag == "bdi" else " ")

    def handle_data(self, data):
        if self.lasttag != "style":
            self.parts.append(data)

    def find(self, tag):
        return [attrs for name, attrs in self.tags if name == tag]


def test_a_finding_has_its_pictures_place_and_rule():
    page = Page(site_results(findings=findings([HOUSE], parcel_id="P-17", registered=False)))
    assert [image["alt"] for image in page.find("img")] == ["Finding 1, before", "Finding 1, after"]
    point = findings([HOUSE]).centroid.to_crs(4326)[0]
    for fact in (
        "1 Illegal",
        "A new building on forbidden ground.",
        "Area 300 m²",
        f"{point.y:.6f}, {point.x:.6f}",
        "Patch E640N6830-21 Parcel P-17 Register Not registered",
        "Rule forbidden_ground",
        "Lay 5.00 m south-east",
        "Building 300 1% +300",
        "Field 27,200 92% −300",
        "0.62",
    ):
        assert fact in page.text
    assert not re.search(r"\b(None|nan)\b", page.text)


def test_the_page_needs_nothing_else_and_its_links_lead_somewhere():
    page = Page(site_results(register=register_audit()))
    links = [a[key] for _, a in page.tags for key in ("src", "href") if key in a]
    links += re.findall(r"url\((.*?)\)", page.html)
    ids = {f"#{attrs['id']}" for _, attrs in page.tags if "id" in attrs}
    assert [
        link for link in links if link not in ids and not link.startswith(("data:", "geo:"))
    ] == []
    assert "50% Register agrees" in page.text


def test_users_text_stays_text():
    text = '</title><script>{{ 7*7 }}</script>" onload="x قرية 강동구'
    results = site_results(
        name=text,
        model=text,
        findings=findings([HOUSE], parcel_id=text, register_id=text, reason=text),
        surveys=[replace(survey, name=text, date=None) for survey in site_results().surveys],
        layers={LayerKind.PARCELS: layer(LayerKind.PARCELS, [HOUSE], name=text)},
    )
    page = Page(results)
    assert not page.find("script")
    assert not any("onload" in attrs for _, attrs in page.tags)
    assert f"Parcel {text} Register {text}" in page.text


def test_zones_are_drawn_where_they_lie():
    zones = layer(LayerKind.ZONES, [box(-50, -50, 200, 350)], buildable=True)
    page = Page(site_results(layers={LayerKind.ZONES: replace(zones, elsewhere_forbidden=True)}))
    spans = {}
    for path in page.find("path"):
        xs = [float(x) for x in re.findall(r"([\d.]+),", path["d"])]
        spans[path["class"]] = (min(xs), max(xs))
    assert spans == {
        "buildable": (0, 640),
        "forbidden": (640, 1280),
        "mark illegal new_building": (192, 320),
    }


def test_poor_surveys_are_flagged_before_the_findings():
    first, second = site_results().surveys
    poor = Quality(resolution_m=0.1, flags=["It is blurred."])
    second = replace(second, alignment=Alignment(state="failed"), quality=poor)
    top = Page(site_results(surveys=[first, second])).text.split("A new building on")[0]
    assert "2026-07-01 could not be aligned" in top
    assert "It is blurred." in top


def test_a_first_survey_does_not_claim_that_nothing_is_illegal():
    page = Page(site_results(surveys=site_results().surveys[1:], findings=findings([])))
    assert "Illegal" not in page.text
    assert "cannot say what is new" in page.text
    assert [path["class"] for path in page.find("path")] == ["footprints"]


def test_thousands_of_findings_give_a_bounded_page_that_says_what_it_leaves_out():
    places = [box(x, y, x + 3, y + 3) for x in range(0, 400, 4) for y in range(0, 200, 4)]
    page = Page(site_results(findings=findings(places)))
    assert len(page.find("img")) == 2 * report.LIMITS.pictured
    assert len(page.find("path")) == report.LIMITS.mapped
    assert "lists 900 more. This page leaves out the last 4,000." in page.text
    assert "3,000 most urgent of 5,000" in page.text


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")]
)
def test_shares_never_round_to_all_or_nothing(share, text):
    assert words.percent(share) == text
