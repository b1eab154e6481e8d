import base64
import json
import re
from urllib.parse import quote

import pytest
from shapely.geometry import shape

from tests.servers import until


def urgent(town):
    return {key for key, finding in town.findings.items() if finding["verdict"] != "info"}


def deliveries(stack, subscription):
    return stack.client.call("GET", f"/subscriptions/{subscription}/deliveries")


def test_one_letter_carries_a_surveys_findings_with_pictures_and_links(stack, town, mail_server):
    [letter] = until(lambda: mail_server.letters_to("inspector@example.org"))

    page, text = (letter.get_body((kind,)).get_content() for kind in ("html", "plain"))
    pictures = {
        p["content-id"][1:-1]: p for p in letter.walk() if p.get_content_maintype() == "image"
    }
    assert letter["subject"].endswith(f" in {town.site}")
    assert set(re.findall('src="cid:([^"]+)"', page)) == set(pictures)
    assert len(pictures) == 2 * len(urgent(town))
    assert all(part.get_content().startswith(b"\xff\xd8") for part in pictures.values())
    for finding in urgent(town):
        link = f"{stack.home.portal_url}/#/sites/{quote(town.site, safe='')}/findings/{finding}"
        assert link in page and link in text
    assert town.zone in text
    assert "أرض زراعية &lt;i&gt;" in page and "<i>" not in page


def test_chat_gets_the_counts_a_link_and_pictures_but_no_mention(town):
    [(_, body)] = until(lambda: town.receivers["chat"].posts)

    message = json.loads(body)
    illegal = sum(finding["verdict"] == "illegal" for finding in town.findings.values())
    assert message["title"].startswith(f"Landwatch: {illegal} illegal, ")
    assert "제주" in message["title"] and not {"@", "<"} & set(message["title"])
    assert set(re.findall(r"/findings/(\w+)", message["message"])) == urgent(town)
    assert [base64.b64decode(a["base64"])[:2] for a in message["attachments"]] == [b"\xff\xd8"] * 2


def test_a_jurisdiction_hears_only_of_what_touches_it(town):
    [(_, body)] = until(lambda: town.receivers["district"].posts)

    [feature] = json.loads(body)["features"]
    assert shape(feature["geometry"]).contains(town.house.centroid)


def test_verdicts_and_kinds_narrow_a_digest(town):
    assert [f["kind"] for f in town.receivers["demolitions"].alert(1)] == ["demolished_building"]


@pytest.mark.parametrize(
    ("name", "outcome"),
    [("broken-chat", "HTTP 503"), ("broken-hook", "HTTP 503"), ("bounce", "SMTP 550")],
)
def test_a_failure_is_logged_and_tried_again(stack, town, name, outcome):
    [delivery] = until(lambda: [d for d in deliveries(stack, town.ids[name]) if d["tries"] > 1])

    assert delivery["state"] == "pending" and set(delivery["findings"]) == urgent(town)
    assert all(outcome in entry["outcome"] for entry in delivery["log"])


def test_no_list_or_log_shows_a_receivers_credentials(stack, town):
    broken = [town.ids["broken-chat"], town.ids["broken-hook"]]
    until(lambda: all(d["tries"] for each in broken for d in deliveries(stack, each)))

    shown = [stack.command("subscribe", "--list"), str(stack.client.call("GET", "/subscriptions"))]
    shown += [stack.command("subscribe", "--log", each) for each in broken]
    logs = [path.read_text() for path in stack.folder.glob("logs/*") if "postgres" not in path.name]
    assert "broken-chat" in shown[0] and any(broken[0] in log for log in logs)
    assert not any(town.secret in text for text in shown + logs)


def test_many_silent_receivers_delay_no_other(stack, site, new_receiver, mail_server):
    silent = new_receiver()
    silent.answering.clear()
    hung = [f"{silent.url.replace('http', 'json')}/{n}?rto=60" for n in range(24)]
    ids = [stack.client.subscribe(url, site).id for url in (*hung, "prompt@example.org")]
    for each in ids:
        stack.client.call("POST", f"/subscriptions/{each}/test")

    until(lambda: mail_server.letters_to("prompt@example.org"))
    assert not silent.posts
    silent.answering.set()
    until(lambda: len(silent.posts) == len(hung))
    for each in ids:
        stack.client.call("DELETE", f"/subscriptions/{each}")
