"""`landwatch up`."""

import signal
import time

import click


@click.command()
@click.option("--detach", "-d", is_flag=True, help="Return when all is ready.")
@click.option("--scale", multiple=True, metavar="SERVICE=N", help="Run N copies of a service.")
def command(detach: bool, scale: tuple[str, ...]) -> None:
    """Start NATS, MinIO, PostGIS and all services on loopback, without Docker.

    State lives in $LANDWATCH_HOME. Without --detach, Ctrl-C stops everything.
    """
    from landwatch_contracts.errors import InputError
    from landwatch_contracts.routes import Service
    from landwatch_platform.local import supervision
    from landwatch_platform.local.home import default_folder
    from landwatch_platform.local.stack import up

    copies = {}
    for name, _, count in (setting.partition("=") for setting in scale):
        if name not in list(Service) or not count.isdecimal():
            raise InputError(f"--scale takes one of {', '.join(Service)}, as in segment=2.")
        copies[Service(name)] = int(count)
    if copies.get(Service.PORTAL, 1) != 1:
        raise InputError("The local stack has one portal, since it has one port for it.")
    for ending in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(ending) is signal.SIG_DFL:  # `nohup` keeps its meaning.
            signal.signal(ending, signal.default_int_handler)
    home = up(default_folder(), copies, lambda line: click.echo(line, err=True))
    try:
        click.echo(f"Landwatch is up at {home.portal_url}, with its state in {home.folder}")
        while not detach and supervision.processes(home):
            time.sleep(1)
    except KeyboardInterrupt:
        supervision.stop(home)
