"""A small backup by the first released schema, which every later release must open.

`python -m tests.deploy.first_schema` writes it with today's code. That is right only until the
first release: after it, a failing test needs a migration, and never a new backup.
"""

import datetime
import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from landwatch.synthetic import Event, draw_site
from landwatch_contracts.enums import Kind
from landwatch_platform.backup import FILES, INDEX, back_up
from tests.e2e.receiver import Receiver
from tests.ops.stack import running_stack
from tests.ops.waiting import until

ARCHIVE = Path(__file__).with_name("first_schema.zip")
SITE = "first"
CENTRE = 31.1186, 30.86
"""Within one block, which keeps the backup small."""


def draw(folder):
    """The backup holds the first two of its three surveys."""
    events = [Event(Kind.NEW_BUILDING, survey=number, ground="buildable") for number in (1, 2)]
    dates = [datetime.date(2026, month, 1) for month in (3, 5, 7)]
    return draw_site(
        folder,
        size_m=130,
        centre=CENTRE,
        resolution_m=0.4,
        dates=dates,
        events=events,
        seasons=False,
    )


def renew(folder):
    scene, backup = draw(folder / "scene"), folder / "backup"
    with running_stack(folder) as stack, closing(Receiver()) as receiver:
        subscription = stack.client.subscribe(receiver.url)
        for kind in ("zones", "register"):
            stack.client.layer(SITE, kind, getattr(scene, kind))
        stack.upload(SITE, *scene.images[:2])
        receiver.alert(1)
        review = {"status": "confirmed", "note": 'Seen, "on foot"\nفي الموقع'}
        finding = next(iter(stack.findings(SITE)))
        stack.client.call("POST", f"/sites/{SITE}/findings/{finding}/reviews", json=review)
        stack.client.call("DELETE", f"/subscriptions/{subscription.id}")
        until(stack.is_idle, "the queues to empty")
        index = back_up(stack.backends, backup)
        expected = {"findings": stack.client.findings(SITE), "review": review}
    for key in [key for key in index.objects if key.startswith("models/")]:  # 13 MB or more.
        (backup / FILES / index.objects.pop(key).sha256).unlink()
    (backup / INDEX).write_text(index.model_dump_json(indent=1))
    (backup / "expected.json").write_text(json.dumps(expected))
    shutil.copy(scene.images[2], backup)
    shutil.make_archive(str(ARCHIVE.with_suffix("")), "zip", backup)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        renew(Path(scratch))
