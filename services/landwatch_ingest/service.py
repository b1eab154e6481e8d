"""Takes in uploads and loose objects, checks them and records surveys."""

from landwatch_contracts.messages import FileArrived, ObjectCreated, UploadReceived
from landwatch_contracts.routes import Service
from landwatch_ingest.loose import gather_loose, keep_objects
from landwatch_ingest.manifests import take_upload
from landwatch_ingest.sweep import sweep
from landwatch_platform.fairness import SURVEY_LANES
from landwatch_platform.handling import Handler
from landwatch_platform.resending import keep_resending
from landwatch_platform.work import Backends
from landwatch_platform.worker import Worker


def serve(backends: Backends) -> None:
    handlers = [
        Handler(UploadReceived, take_upload, SURVEY_LANES),
        Handler(ObjectCreated, keep_objects, SURVEY_LANES),
        Handler(FileArrived, gather_loose, SURVEY_LANES),
    ]
    Worker(Service.INGEST, handlers, [sweep, keep_resending]).serve(backends)
