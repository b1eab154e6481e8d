"""Uploads that say for themselves which files belong together."""

from landwatch_contracts.manifest import Manifest
from landwatch_contracts.messages import UploadReceived
from landwatch_ingest.drafts import draft_surveys
from landwatch_ingest.record import record_surveys
from landwatch_platform import keys
from landwatch_platform.tables.ingest import Upload
from landwatch_platform.work import Work


def take_upload(message: UploadReceived, work: Work) -> None:
    site = message.site
    work.lock("ingest", site)
    if work.session.get(Upload, message.upload):
        return
    manifest = Manifest.model_validate_json(work.store.get(keys.manifest(site, message.upload)))
    drafts = draft_surveys(work, site, manifest.files, manifest.date, manifest.options)
    surveys = record_surveys(work, site, drafts, message.received_at)
    work.session.add(Upload(id=message.upload, site=site, surveys=surveys))
