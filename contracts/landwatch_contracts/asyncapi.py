"""The AsyncAPI description of the bus.

To renew it: `python -m landwatch_contracts.asyncapi > contracts/asyncapi.yaml`.
"""

from typing import Any

from pydantic.json_schema import models_json_schema

from landwatch_contracts.messages import VERSION, Message
from landwatch_contracts.routes import ROUTES, SENDERS, STREAM


def describe_bus() -> dict[str, Any]:
    _, schemas = models_json_schema(
        [(message, "validation") for message in SENDERS],
        ref_template="#/components/schemas/{model}",
    )
    sending = {
        f"{sender}_sends_{message.__name__}": _operation("send", message, sender)
        for message, senders in SENDERS.items()
        for sender in senders
    }
    receiving = {
        route.consumer: _operation("receive", route.message, route.receiver) for route in ROUTES
    }
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Landwatch",
            "version": str(VERSION),
            "description": f"The JetStream stream `{STREAM}`. Delivery is at least once. "
            "Each receiving operation is named after its durable pull consumer.",
        },
        "defaultContentType": "application/json",
        "channels": {message.__name__: _channel(message) for message in SENDERS},
        "operations": sending | receiving,
        "components": {"schemas": schemas["$defs"]},
    }


def _channel(message: type[Message]) -> dict[str, Any]:
    payload = {"$ref": f"#/components/schemas/{message.__name__}"}
    return {"address": message.subject(), "messages": {message.__name__: {"payload": payload}}}


def _operation(action: str, message: type[Message], service: str) -> dict[str, Any]:
    channel = {"$ref": f"#/channels/{message.__name__}"}
    return {"action": action, "channel": channel, "tags": [{"name": str(service)}]}


if __name__ == "__main__":
    import yaml  # type: ignore[import-untyped, unused-ignore]

    print(yaml.safe_dump(describe_bus(), sort_keys=False, width=100), end="")
