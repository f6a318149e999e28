"""The `cua-hub` command."""

from importlib import import_module
from typing import Any

import click

from hub.errors import HubError

COMMANDS = (
    "serve",
    "env",
    "defaults",
    "check",
    "schema",
    "describe",
    "tasks",
    "doctor",
    "export",
    "import",
)


class _Commands(click.Group):
    """Imports a command only when it is asked for, so that `serve` starts fast and small."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"hub.cli.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HubError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cua-hub")
def main() -> None:
    """One server for the mock web apps of CUA-Gym-Hub and their state API."""
