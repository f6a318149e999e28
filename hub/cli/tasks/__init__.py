"""`cua-hub tasks`. Each module here is a verb, unless its name starts with an underscore."""

import io
import pkgutil
import sys
from importlib import import_module

import click


@click.group("tasks", context_settings={"show_default": True})
def command() -> None:
    """List, run and verify tasks.

    PATH is a task's folder, a folder of them, a .tar.zst, a .jsonl of NeMo Gym's rows,
    builtin:examples or builtin:latent.
    """
    # A task's own text may have characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


for _module in pkgutil.iter_modules(__path__):
    if not _module.name.startswith("_"):
        for _value in vars(import_module(f"{__name__}.{_module.name}")).values():
            if isinstance(_value, click.Command):
                command.add_command(_value)
