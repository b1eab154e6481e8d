"""A client of the portal's API. `Client.find()` gives the one that the commands use."""

from landwatch.client.client import Client

__all__ = ["Client"]
