"""`landwatch serve`."""

import importlib

import click


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Run one service, configured by LANDWATCH_* variables.

    NAME is ingest, preprocess, segment, classify, change-detect, ledger-audit, notifier or portal;
    or bootstrap, which prepares the three servers and exits.
    """
    from landwatch_contracts.errors import InputError
    from landwatch_contracts.routes import Service
    from landwatch_platform.bootstrap import bootstrap
    from landwatch_platform.logs import log_as_json
    from landwatch_platform.serving import serving
    from landwatch_platform.settings import Settings

    name = name.replace("_", "-")
    if name not in (names := [*Service, "bootstrap"]):
        raise InputError(f"There is no service {name}. Give one of {', '.join(names)}.")
    settings = Settings.from_environment()
    log_as_json(name)
    if name == "bootstrap":
        bootstrap(settings)
        return
    service = importlib.import_module(f"landwatch_{name.replace('-', '_')}.service")
    with serving(settings, name) as backends:
        service.serve(backends)
