import hashlib
import io
from urllib.parse import quote

import geopandas
import pytest
from PIL import Image
from pypdf import PdfReader


def path(town, rest):
    return f"/api/sites/{quote(town.site)}/{rest}"


def read_pdf(response):
    assert response.headers["content-type"] == "application/pdf"
    pages = PdfReader(io.BytesIO(response.content)).pages
    return pages, "\n".join(page.extract_text() for page in pages)


def test_a_case_file_names_its_sources_and_shows_the_field_notes(stack, town, farmland):
    key, finding = next(iter(town.findings.items()))
    photo = io.BytesIO()
    Image.new("RGB", (64, 48), "red").save(photo, "PNG")
    photos = [("photos", ("a.png", photo.getvalue())), ("photos", ("b.jpg", b"\xff\xd8\xff cut"))]
    note = {"text": "현장 확인"}
    town.http.post(path(town, f"findings/{key}/notes"), data=note, files=photos).raise_for_status()

    pages, text = read_pdf(town.http.get(path(town, f"findings/{key}/case-file.pdf")))

    hashes = [hashlib.sha256(image.read_bytes()).hexdigest() for image in farmland.images]
    model = stack.client.site(town.site).model
    facts = [finding[name] for name in ("id", "rule", "patch", "before_date", "after_date")]
    for expected in (*hashes, *facts, model, "zones.gpkg", "필지", "현장 확인", "Not shown"):
        assert expected in text
    assert sum(len(page.images) for page in pages) == 4


def test_the_site_report_has_every_finding(town):
    _, text = read_pdf(town.http.get(path(town, "report.pdf")))

    assert "제주" in text and all(key in text for key in town.findings)


@pytest.mark.parametrize("suffix", ["gpkg", "geojson", "kml", "csv"])
def test_an_export_holds_what_the_api_lists(town, tmp_path, suffix):
    def download(name, **filters):
        response = town.http.get(path(town, f"downloads/{name}.{suffix}"), params=filters)
        (tmp_path / f"{name}.{suffix}").write_bytes(response.raise_for_status().content)
        return geopandas.read_file(tmp_path / f"{name}.{suffix}")

    findings = download("findings")
    assert list(findings["verdict"]) == [each["verdict"] for each in town.findings.values()]
    assert findings["reason"].str.contains("أرض زراعية").any()
    assert set(download("findings", verdict="illegal")["verdict"]) == {"illegal"}
    assert len(download("buildings")) > 10


def test_an_export_of_nothing_is_an_empty_file_that_opens(town):
    response = town.http.get(
        path(town, "downloads/findings.geojson"), params={"kind": "eroded_bank"}
    )

    assert response.json()["features"] == []


def test_another_sites_inspector_gets_none_of_them(town, outsider):
    key = next(iter(town.findings))
    for rest in ("report.pdf", "downloads/findings.csv", f"findings/{key}/case-file.pdf"):
        assert outsider.get(path(town, rest)).status_code == 403
    assert outsider.get(f"/api/sites/elsewhere/findings/{key}/case-file.pdf").status_code == 404
