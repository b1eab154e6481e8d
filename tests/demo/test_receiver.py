import datetime

import httpx
from standardwebhooks.webhooks import Webhook

from landwatch.demo.receiver import Receiver

SECRET = "whsec_" + "A" * 32
BODY = '{"type": "FeatureCollection", "features": [{"id": "f1"}]}'


def post(receiver, secret, body=BODY):
    now = datetime.datetime.now(datetime.UTC)
    headers = {
        "webhook-id": "1",
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign("1", now, BODY),
    }
    return httpx.post(receiver.url, content=body, headers=headers, trust_env=False).status_code


def test_only_alerts_with_the_right_signature_are_taken():
    with Receiver() as receiver:
        assert post(receiver, SECRET) == 401
        receiver.secret = SECRET
        assert post(receiver, "whsec_" + "B" * 32) == 401
        assert post(receiver, SECRET, BODY.replace("f1", "f2")) == 401
        assert receiver.alerts.empty()
        assert post(receiver, SECRET) == 204
        assert receiver.alerts.get_nowait() == [{"id": "f1"}]
