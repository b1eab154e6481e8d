"""`landwatch user`."""

from typing import Any
from urllib.parse import quote

import click

from landwatch.printing import plain, print_table

ROLES = click.Choice(["uploader", "inspector", "admin"])


@click.group()
def command() -> None:
    """Add the portal's users, and list, disable or enable them, as the People page does."""


@command.command()
@click.argument("name")
@click.option("--role", required=True, type=ROLES)
@click.option("--site", "sites", multiple=True, metavar="NAME", help="A site that they may reach.")
@click.option("--every-site", is_flag=True, help="They reach every site, future ones too.")
def add(name: str, role: str, sites: tuple[str, ...], every_site: bool) -> None:
    """Add a user, and print the link through which they choose a password."""
    if every_site == bool(sites):
        raise click.UsageError("Give --site or --every-site.")
    _print_link("/users", json={"name": name, "role": role, "sites": sites or None})


@command.command()
@click.argument("name")
def invite(name: str) -> None:
    """End a user's password and logins, and print a new link."""
    _print_link(f"{_address(name)}/invitation")


@command.command("list")
def list_users() -> None:
    """Show every user."""
    from landwatch.client.connection import Connection

    def state(user: dict[str, Any]) -> str:
        return "disabled" if user["disabled"] else "active" if user["has_password"] else "invited"

    with Connection.find() as connection:
        users = connection.call("GET", "/users")
    rows = (
        (u["name"], u["role"], state(u), "all" if u["sites"] is None else ", ".join(u["sites"]))
        for u in users
    )
    print_table(("Name", "Role", "State", "Sites"), rows)


@command.command()
@click.argument("name")
def disable(name: str) -> None:
    """Log a user out everywhere, and keep them out. What they did stays in the histories."""
    _set_disabled(name, True)


@command.command()
@click.argument("name")
def enable(name: str) -> None:
    """Let a disabled user log in again."""
    _set_disabled(name, False)


def _set_disabled(name: str, disabled: bool) -> None:
    from landwatch.client.connection import Connection

    with Connection.find() as connection:
        user = connection.call("PATCH", _address(name), json={"disabled": disabled})
    click.echo(plain(f"{user['name']} is {'disabled' if disabled else 'enabled'}."))


def _address(name: str) -> str:
    return f"/users/{quote(name, safe='')}"


def _print_link(address: str, **request: Any) -> None:
    from landwatch.client.connection import Connection

    with Connection.find() as connection:
        click.echo(connection.url + connection.call("POST", address, **request)["path"])
