"""Addresses of the portal's pages, for alerts to point to."""

from urllib.parse import quote

from landwatch_platform.settings import Settings


def site_link(settings: Settings, site: str) -> str:
    return f"{_site(settings, site)}/map"


def finding_link(settings: Settings, site: str, finding: str) -> str:
    return f"{_site(settings, site)}/findings/{finding}"


def _site(settings: Settings, site: str) -> str:
    return f"{settings.public_url.rstrip('/')}/#/sites/{quote(site, safe='')}"
