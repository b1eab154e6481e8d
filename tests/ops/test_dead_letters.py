from sqlmodel import select

from landwatch_contracts.messages import SurveyIngested
from landwatch_contracts.routes import Route, Service
from landwatch_ingest.sweep import announce_missed
from landwatch_platform import keys
from landwatch_platform.attempts import bury
from landwatch_platform.tables.preprocess import Preparation
from landwatch_platform.work import Backends
from tests.ops.waiting import until


def letters(stack, site):
    return [found for found in stack.client.call("GET", "/dead-letters") if found["site"] == site]


def test_a_dead_letter_fails_its_survey_until_it_is_replayed(stack, site, farmland):
    store = stack.backends.store

    def prepared():
        with stack.backends.work() as work:
            return work.session.exec(select(Preparation).where(Preparation.site == site)).first()

    with stack.without("segment"):
        (upload,) = stack.client.upload(site, farmland.images[:1])
        row = until(prepared, "the blocks")
        whole = store.get(key := keys.images(row.id) + row.image_blocks[0])
        store.put(key, b'{"format": 99}\n')
    (letter,) = until(lambda: letters(stack, site), "the dead letter")
    (survey,) = stack.client.surveys(site)
    assert survey.state == "failed" and "needs a later release of Landwatch. Its" in survey.error
    assert letter["id"] in stack.command("dead-letters")
    assert "withdraw its survey" in stack.command(
        "dead-letters", "--discard", letter["id"], status=2
    )

    store.put(key, whole)
    stack.command("dead-letters", "--replay", letter["id"])
    assert [survey.state for survey in stack.client.wait(upload)] == ["done"]
    assert not letters(stack, site)


def test_a_survey_whose_letter_was_discarded_can_be_restored(stack, site, farmland):
    (survey,) = stack.upload(site, farmland.images[0])
    message = SurveyIngested(site=site, survey=survey.id)
    route = Route(SurveyIngested, Service.PREPROCESS)
    with stack.backends.work() as work:
        bury(work, site, route, b"{}", message, "A fault", blocking=True)
    stack.command("survey", "withdraw", survey.id, "--site", site)
    stack.command("dead-letters", "--discard", site)

    stack.command("survey", "restore", survey.id, "--site", site, "--wait")

    assert [survey.state for survey in stack.client.surveys(site)] == ["done"]


def test_the_sweep_does_not_bring_back_an_upload_that_was_given_up(stack, site):
    stack.backends.store.put(keys.manifest(site, "damaged"), b"{")
    (letter,) = until(lambda: letters(stack, site), "the dead letter")
    stack.command("dead-letters", "--discard", letter["id"])
    assert not letters(stack, site)

    backends, published = Backends(stack.backends.settings, "ingest"), []
    backends.on_publish = lambda: published.append(True)
    announce_missed(backends)
    assert not published
    stack.backends.store.remove([keys.manifest(site, "damaged")])
