"""Keeps each survey as a Web Mercator COG, off the path to the alert."""

import json
import signal
import subprocess
import sys
from contextlib import suppress

from landwatch_contracts.manifest import SourceFile
from landwatch_contracts.messages import SurveyMapped
from landwatch_geo.alignment import Alignment
from landwatch_platform import keys
from landwatch_platform.errors import NotYetError
from landwatch_platform.fairness import lane_for
from landwatch_platform.sources import ExpiredError, sources_folder
from landwatch_platform.tables.ingest import Survey
from landwatch_platform.tables.preprocess import Cog, Mapping, Preparation
from landwatch_platform.work import Work


def store_cog(message: SurveyMapped, work: Work) -> None:
    own = work.session.get_one(Mapping, message.mapping).preparation
    work.claim("cog", own)
    if work.session.get(Cog, own):
        return
    survey = work.session.get_one(Survey, message.survey)
    alignment = Alignment.model_validate(work.session.get_one(Preparation, own).alignment)
    files = [SourceFile(**file) for file in survey.files]
    with (
        suppress(ExpiredError),
        lane_for(work, survey.site, survey.id, "display"),
        sources_folder(work, survey.site, files) as folder,
    ):
        job = {
            "images": [str(folder / name) for name in survey.images],
            "options": survey.options,
            "shift_m": (alignment.east_m, alignment.north_m) if alignment.moved else (0, 0),
            "path": str(cog := folder.with_name("cog.tif")),
        }
        command = [sys.executable, "-Pm", "landwatch_preprocess.cog_job"]
        done = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True)
        if done.returncode in (-signal.SIGINT, -signal.SIGTERM):
            raise NotYetError(1)  # The service is stopping, and need not wait for a picture.
        if done.returncode:
            raise RuntimeError(f"The COG was not written: {done.stderr[-500:]}")
        work.store.put_file(keys.cog(own), cog)
        work.insert_once(Cog(preparation=own))
