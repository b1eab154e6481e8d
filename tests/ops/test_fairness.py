import datetime

import pytest
from sqlmodel import select

from landwatch.synthetic import draw_site
from landwatch_platform.errors import NotYetError
from landwatch_platform.fairness import lane_for
from landwatch_platform.tables.bus import Unhandled
from tests.ops.stack import SETTINGS
from tests.ops.waiting import until

DATES = [datetime.date(2026, 3, 1)]


def test_a_small_survey_overtakes_a_large_one_that_came_first(stack, site, farmland, tmp_path):
    large = draw_site(tmp_path, size_m=(4000, 120), resolution_m=0.5, events=(), dates=DATES)

    def queued():
        with stack.backends.work() as work:
            ready = select(Unhandled.body).where(Unhandled.consumer == "segment_block-ready_v1")
            return " ".join(work.session.exec(ready))

    with stack.without("segment"):
        (slow,) = stack.client.upload(f"{site}-large", large.images)
        stack.client.upload(f"{site}-small", farmland.images[:1])
        until(lambda: "-large" in queued() and "-small" in queued(), "both to be cut")
        assert queued().count("-large") == SETTINGS["BLOCKS_IN_FLIGHT"]
    (survey,) = stack.client.wait(slow)
    assert survey.blocks_done == survey.blocks > 10
    mapped = [x["site"] for x in stack.log("classify") if x.get("site", "").startswith(site)]
    assert mapped[-5:] == [f"{site}-large"] * 5 and f"{site}-small" in mapped

    with stack.backends.work() as work:
        work.settings = work.settings.model_copy(update={"large_survey_km2": 0.1})
        large, small = lane_for(work, f"{site}-large"), lane_for(work, f"{site}-small")
        with large, small, pytest.raises(NotYetError), lane_for(work, f"{site}-large", survey.id):
            pass
        with lane_for(work, f"{site}-large"):
            pass
