"""The pages, in Chromium."""

import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from landwatch.client import Client
from landwatch.client.connection import site_path
from landwatch_contracts.ids import file_sha256
from landwatch_contracts.messages import SiteChanged
from landwatch_contracts.routes import Route, Service
from landwatch_platform.attempts import bury
from tests.e2e.portal.conftest import PASSWORD
from tests.servers import until

MARKUP = "<img src=x onerror=alert(1)> سقف 지붕"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def log_in(page, stack, site=None):
    page.goto(stack.command("login", *(("--site", site) if site else ())).strip())
    expect(page.locator(".shell")).to_be_attached()


def picture_of(locator):
    tiles = locator.locator("img.leaflet-tile")
    expect(tiles.first).to_be_attached()
    expect(locator.locator("img.leaflet-tile:not(.leaflet-tile-loaded)")).to_have_count(0)
    locator.page.wait_for_timeout(300)  # Tiles fade in.
    return cv2.imdecode(np.frombuffer(locator.screenshot(), np.uint8), cv2.IMREAD_COLOR).astype(int)


def test_from_upload_to_case_file(page, stack, site, farmland):
    log_in(page, stack)
    press(page, "New site")
    page.get_by_label("Name").fill(site)
    press(page, "Continue")
    page.locator("input[type=file]").set_input_files(farmland.images)
    press(page, "Upload")
    expect(page.locator(".stages").first).to_be_visible()

    page.get_by_role("link", name="Layers").click()  # The upload goes on meanwhile.
    page.locator("[data-layer=zones] button").click()
    page.locator("input[type=file]").set_input_files(farmland.zones)
    press(page, "Upload")
    expect(page.locator("[data-layer=zones] h2")).to_contain_text("Version 1")
    page.get_by_role("link", name="Surveys").click()
    expect(page.locator(".survey[data-state=done]")).to_have_count(2, timeout=180_000)
    expect(page.locator(".survey").first).to_contain_text("Good")
    stack.client.settle(site)

    page.get_by_role("link", name="Review").click()
    page.locator(".queue-row.illegal").nth(1).click()
    expect(page.locator(".queue-row").nth(1)).to_have_attribute("aria-current", "true")
    finding = list(stack.findings(site))[1]
    expect(page.locator(".case")).to_contain_text(finding)
    expect(page.locator(".pictures img").last).to_have_js_property("naturalWidth", 320)

    close_up, handle = page.locator(".close-up"), page.get_by_role("slider")
    middles = []
    for share in 0.1, 0.9:
        box = close_up.bounding_box()
        handle.drag_to(
            close_up, target_position={"x": share * box["width"], "y": box["height"] / 2}
        )
        picture = picture_of(close_up)
        middles.append(
            cv2.getRectSubPix(picture.astype("u1"), (20, 20), np.divide(picture.shape[1::-1], 2))
        )
    assert np.abs(middles[0].astype(int) - middles[1]).mean() > 20  # A roof, then the field.

    with page.expect_download() as download:
        page.get_by_role("link", name="Case file").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    press(page, "Confirm")
    expect(page.locator(".queue-row").nth(1)).to_contain_text("Confirmed")
    assert list(stack.findings(site, status="confirmed")) == [finding]


def test_an_invited_inspector_works_by_keyboard(page, stack, workshop, findings, tmp_path):
    name, (first, second, third, *_) = "Dana <i> 다나", findings
    page.goto(stack.command("user", "add", name, "--role", "inspector", "--site", workshop).strip())
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    press(page, "Set password")
    press(page, "Log out")
    expect(page.get_by_role("heading", name="Log in")).to_be_visible()

    page.goto(f"/#/sites/{workshop}/findings/{first['id']}")  # As an alert links to it.
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")
    case = page.locator(".case")
    expect(case).to_contain_text(first["id"])
    page.keyboard.press("n")
    page.keyboard.type(MARKUP)
    cv2.imwrite(str(tmp_path / "site.jpg"), np.zeros((8, 8, 3), np.uint8))
    page.locator("input[name=photos]").set_input_files(tmp_path / "site.jpg")
    page.keyboard.press("Control+Enter")
    expect(case.locator("blockquote").last).to_have_text(MARKUP)
    expect(case.locator(".photos img").last).to_have_js_property("naturalWidth", 8)

    page.keyboard.press("a")
    expect(page.get_by_role("combobox", name="Inspector")).to_be_focused()
    page.keyboard.press("Enter")
    expect(case).to_contain_text(second["id"])
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("d")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("1")
    expect(case).to_contain_text(third["id"])
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("c")
    expect(case).not_to_contain_text(third["id"])
    press(page, "Undo")
    expect(case.locator(".history li").last).to_contain_text(f"{name} reopened it")
    page.keyboard.press("k")
    expect(case.locator(".history li").last).to_contain_text("there is no building")

    statuses = stack.findings(workshop, status=["open", "assigned", "dismissed"])
    assert [each["status"] for each in statuses.values()][:3] == ["assigned", "dismissed", "open"]
    expect(page.get_by_role("link", name="People")).to_have_count(0)


def test_an_upload_outlasts_a_lost_connection_and_a_closed_page(page, stack, site, tmp_path):
    (path := tmp_path / "notes_2026-01-01.tif").write_bytes(b"no picture" * 3_500_000)
    parts, cut = [], {"00001"}

    def on_part(route):
        number = route.request.url.partition("?")[0][-5:]
        parts.append(number)
        route.abort() if number in cut else route.continue_()

    def upload():
        page.locator("input[type=file]").set_input_files(path)
        press(page, "Upload")

    page.route(re.compile(r"/transfers/.*/\d{5}\?"), on_part)
    page.on("dialog", lambda dialog: dialog.accept())
    log_in(page, stack)
    page.goto(f"/#/sites/{site}/surveys")
    upload()
    expect(page.get_by_text("cannot be reached. Trying again")).to_be_visible()
    page.reload()
    cut.clear()
    upload()

    expect(page.locator(".survey[data-state=failed] .notice")).to_contain_text(path.name)
    assert (parts.count("00000"), parts.count("00002")) == (1, 1)
    assert stack.client.surveys(site)[0].files[0].sha256 == file_sha256(path)
    page.get_by_role("link", name="Operations").click()
    expect(page.get_by_role("row").filter(has_text=path.name)).to_contain_text("Refused")


def test_an_admin_corrects_a_survey_and_clears_dead_letters(page, stack, site, farmland):
    stack.client.upload(site, farmland.images[:1])
    message, route = SiteChanged(site=site), Route(SiteChanged, Service.PREPROCESS)
    with stack.backends.work() as work:
        for cause in "A passing fault", "A lasting fault":
            body = message.model_dump_json().encode()
            bury(work, cause.split()[1], route, body, message, cause, blocking=False)
    log_in(page, stack)
    dialog, survey = page.get_by_role("dialog"), page.locator(".survey")

    page.get_by_role("link", name="Operations").click()
    letters = page.get_by_role("row").filter(has_text=site)
    letters.filter(has_text="passing").get_by_role("button", name="Retry").click()
    expect(letters).to_have_count(1)
    letters.get_by_role("button", name="Discard").click()
    dialog.get_by_role("button", name="Discard").click()
    expect(letters).to_have_count(0)

    page.goto(f"/#/sites/{site}/surveys")
    expect(survey).to_have_attribute("data-state", "done")
    press(page, "Redate")
    for date, place, words in ("0026-02-01", dialog, "year 26"), ("2026-02-01", survey, "1 Feb"):
        dialog.get_by_label("Date").fill(date)
        dialog.get_by_role("button", name="Redate").click()
        expect(place).to_contain_text(words)
    press(page, "Withdraw")
    dialog.get_by_role("button", name="Withdraw").click()
    press(page, "Restore")
    expect(survey.get_by_role("button", name="Redate")).to_be_visible()


def test_a_click_on_the_map_opens_what_is_there(page, stack, village):
    finding = next(iter(stack.findings(village)))
    log_in(page, stack, village)
    expect(page.get_by_role("button", name="1 Jul 2026")).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Compare with").select_option("")
    expect(page.get_by_role("slider")).to_be_hidden()

    picture = picture_of(page.locator(".map"))
    rows, columns = np.nonzero(np.abs(picture[:, :-240] - (0x2E, 0x20, 0xE5)).sum(axis=2) < 30)
    page.locator(".map").click(position={"x": int(columns[0]), "y": int(rows[0]) + 2})
    expect(page.locator(".drawer .reason")).to_contain_text("forbidden ground")

    page.goto(f"/#{site_path(village)}/map?finding={finding}")
    expect(page.locator(".drawer")).to_contain_text(finding)
    page.keyboard.press("Escape")
    page.locator(".map").click(position={"x": 200, "y": 200})
    expect(page.locator(".leaflet-popup")).to_contain_text("Patch")


@pytest.mark.parametrize("width", [1360, 360])
def test_every_page_shows_and_fits(page, stack, village, width):
    page.set_viewport_size({"width": width, "height": 760})
    log_in(page, stack, village)
    expect(page.locator(".timeline button")).to_have_count(2)
    links = page.locator("nav .group a").evaluate_all(
        "all => all.map(a => [a.hash, a.textContent])"
    )
    assert len(links) == 11
    for address, title in links[1:]:
        page.goto(f"/{address}")
        expect(page.locator("main h1")).to_have_text(title.replace("All s", "S"))
        assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth"), title
    expect(page.get_by_role("columnheader", name="Waiting")).to_be_visible()
    expect(page.locator(".site-picker option:checked")).to_have_text(village)
    page.goto("/docs")
    expect(page.locator(".opblock").first).to_be_visible()


def test_an_admin_subscribes_makes_a_token_and_invites(page, stack, village, new_receiver):
    receiver, dialog = new_receiver(), page.get_by_role("dialog")
    log_in(page, stack)
    page.get_by_role("link", name="Alerts").click()
    press(page, "Subscribe")
    dialog.get_by_label("Send to").fill(receiver.url)
    dialog.get_by_label("Name").fill(MARKUP)
    dialog.locator("[name=site]").select_option(village)
    press(page, "Subscribe")
    expect(page.locator(".secret")).to_contain_text("whsec_")
    press(page, "Done")
    row = page.get_by_role("row").filter(has_text=MARKUP)
    row.get_by_role("button", name="Send test").click()
    until(
        lambda: any(
            s["name"] == MARKUP and s["last_outcome"]
            for s in stack.client.call("GET", "/subscriptions")
        )
    )
    row.get_by_role("button", name="Log").click()
    expect(dialog).to_contain_text("Delivered")
    press(page, "Close")
    row.get_by_role("button", name="End", exact=True).click()
    dialog.get_by_role("button", name="End", exact=True).click()
    expect(row).to_have_count(0)

    page.get_by_role("link", name="People").click()
    secrets = []
    for opener, verb in ("Make a token", "Make"), ("Add a user", "Add"):
        press(page, opener)
        dialog.get_by_label("Name").fill("North team")
        dialog.get_by_role("button", name=village).click()
        press(page, verb)
        secrets.append(page.locator(".secret").inner_text())
        press(page, "Done")
    with Client(stack.home.portal_url, secrets[0]) as client:
        assert client.call("GET", "/sites") == [village]
    page.goto(secrets[1])
    expect(page.get_by_role("heading", name="Welcome, North team")).to_be_visible()
