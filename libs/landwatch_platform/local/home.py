"""`$LANDWATCH_HOME`: the local stack's data, logs, ports and secrets."""

import dataclasses
import json
import os
import random
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from landwatch_platform.tokens import new_token

PORTS = ("nats", "minio", "postgres", "portal", "supervisor")
PORT_RANGE = range(20000, 32000)
"""Below the ports of outgoing connections, so none takes a server's place while it restarts."""


def default_folder() -> Path:
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return Path(os.environ.get("LANDWATCH_HOME") or Path(data, "landwatch")).expanduser().absolute()


@dataclass(frozen=True)
class Home:
    folder: Path
    ports: dict[str, int]
    passwords: dict[str, str] = dataclasses.field(repr=False)
    token: str = dataclasses.field(repr=False)

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        try:
            state = json.loads((folder / "stack.json").read_text())
        except (FileNotFoundError, NotADirectoryError):
            return None
        return cls(folder, state["ports"], state["passwords"], state["token"])

    @classmethod
    def claim(cls, folder: Path) -> Self:
        """Keeps the secrets of an earlier start, and those of its ports that are still free."""
        passwords = {name: secrets.token_hex(24) for name in PORTS if name != "portal"}
        home = cls.load(folder) or cls(folder, {}, passwords, new_token())
        ports = {name: port for name, port in home.ports.items() if _is_free(port)}
        for name in PORTS:
            while name not in ports:
                port = random.SystemRandom().choice(PORT_RANGE)
                if port not in ports.values() and _is_free(port):
                    ports[name] = port
        state = {"format": 1, "ports": ports, "passwords": home.passwords, "token": home.token}
        write_private(folder / "stack.json", json.dumps(state, indent=2))
        return dataclasses.replace(home, ports=ports)

    @property
    def portal_url(self) -> str:
        return f"http://127.0.0.1:{self.ports['portal']}"

    def address(self, server: str) -> str:
        return f"landwatch:{self.passwords[server]}@127.0.0.1:{self.ports[server]}"

    def settings(self) -> dict[str, str]:
        """The fields of `Settings` that lead to this stack."""
        return {
            "database_url": f"postgresql://{self.address('postgres')}/postgres",
            "nats_url": f"nats://{self.address('nats')}",
            "s3_url": f"http://127.0.0.1:{self.ports['minio']}",
            "s3_access_key": "landwatch",
            "s3_secret_key": self.passwords["minio"],
            "s3_bucket": "landwatch",
            "s3_region": "us-east-1",
            "s3_event_arn": "arn:minio:sqs::LANDWATCH:nats",
            "admin_token": self.token,
            "host": "127.0.0.1",
            "public_url": os.environ.get("LANDWATCH_PUBLIC_URL") or self.portal_url,
            "port": str(self.ports["portal"]),
            "monitor_port": "0",
            "scratch": str(self.folder / "scratch"),
        }


def write_private(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
    draft.replace(path)


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
