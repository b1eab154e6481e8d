"""The `landwatch` command: finds the commands, and turns errors into messages."""

import atexit
import gc
import importlib
import os
import pkgutil
from typing import Any

import click

from landwatch import commands
from landwatch_contracts.errors import InputError, LandwatchError


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(commands.__path__)
        return sorted(module.name.replace("_", "-") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from error
        except LandwatchError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="landwatch")
def main() -> None:
    """Find new buildings and lost farmland in drone orthophotos."""
    # The stages give each core a block, and OpenBLAS's own threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The libraries are many objects, which the collector would search as they load and go.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
