"""Which service sends and receives each message. Streams and consumers are made from this."""

from enum import StrEnum
from typing import NamedTuple

from landwatch_contracts import messages

STREAM = "landwatch"
STREAM_SUBJECTS = "landwatch.>"


class Service(StrEnum):
    INGEST = "ingest"
    PREPROCESS = "preprocess"
    SEGMENT = "segment"
    CLASSIFY = "classify"
    CHANGE_DETECT = "change-detect"
    LEDGER_AUDIT = "ledger-audit"
    NOTIFIER = "notifier"
    PORTAL = "portal"


class Route(NamedTuple):
    """One durable pull consumer, whose messages the copies of a service share."""

    message: type[messages.Message]
    receiver: Service

    @property
    def consumer(self) -> str:
        return f"{self.receiver}_{self.message.event.replace('.', '-')}_v{messages.VERSION}"


ROUTES = (
    Route(messages.ObjectCreated, Service.INGEST),
    Route(messages.FileArrived, Service.INGEST),
    Route(messages.UploadReceived, Service.INGEST),
    Route(messages.SurveyIngested, Service.PREPROCESS),
    Route(messages.SiteChanged, Service.PREPROCESS),
    Route(messages.SurveyMapped, Service.PREPROCESS),
    Route(messages.BlockReady, Service.SEGMENT),
    Route(messages.BlockSegmented, Service.CLASSIFY),
    Route(messages.SurveyMapped, Service.CHANGE_DETECT),
    Route(messages.SiteChanged, Service.CHANGE_DETECT),
    Route(messages.SurveyCompared, Service.LEDGER_AUDIT),
    Route(messages.LayerUpdated, Service.LEDGER_AUDIT),
    Route(messages.FindingsRaised, Service.NOTIFIER),
)

SENDERS: dict[type[messages.Message], tuple[Service, ...]] = {
    messages.ObjectCreated: (Service.INGEST,),
    messages.FileArrived: (Service.INGEST,),
    messages.UploadReceived: (Service.PORTAL, Service.INGEST),
    messages.SurveyIngested: (Service.INGEST, Service.PREPROCESS),
    messages.BlockReady: (Service.PREPROCESS,),
    messages.BlockSegmented: (Service.SEGMENT,),
    messages.SurveyMapped: (Service.CLASSIFY,),
    messages.SurveyCompared: (Service.CHANGE_DETECT,),
    messages.SiteChanged: (Service.PORTAL, Service.INGEST),
    messages.LayerUpdated: (Service.PORTAL,),
    messages.FindingsRaised: (Service.LEDGER_AUDIT,),
}
"""Besides these, any service that gives up on a survey sends `site.changed`."""
