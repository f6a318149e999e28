"""The flags that make a model the agent."""

from typing import Any

import click
from click.core import ParameterSource

from hub.agents.models import Model
from hub.cli.options import F
from hub.tasks.engine.dialects import DIALECTS
from hub.tasks.options import RunOptions

#: By flag: the field of `Model` that it sets, its type and its help.
_FLAGS: dict[str, tuple[str, Any, str]] = {
    "model": ("name", str, "A model to be the agent, by its name at its server."),
    "dialect": ("dialect", click.Choice(DIALECTS), "How the model writes actions."),
    "model-url": ("url", str, "Its server, such as http://127.0.0.1:8000/v1, if not the vendor's."),
    "history": ("history", click.IntRange(1), "How many of the latest screenshots it is shown."),
    "max-tokens": ("max_tokens", click.IntRange(1), "The most tokens in one reply."),
    "temperature": ("temperature", click.FloatRange(0), "In place of the server's own."),
    "model-retries": ("retries", click.IntRange(0), "Retries of a request that fails."),
}


def model_options(command: F) -> F:
    for flag, (field, kind, text) in reversed(_FLAGS.items()):
        default = getattr(Model, field, None)
        command = click.option(f"--{flag}", type=kind, default=default, help=text)(command)
    return command


def read_model(flags: dict[str, Any]) -> Model | None:
    names = {flag: flag.replace("-", "_") for flag in _FLAGS}
    if flags["model"] is None:
        source = click.get_current_context().get_parameter_source
        for flag, name in names.items():
            if source(name) is ParameterSource.COMMANDLINE:
                raise click.UsageError(f"--{flag} is for --model")
        return None
    if flags["dialect"] is None:
        raise click.UsageError(f"--model needs its --dialect: {', '.join(DIALECTS)}")
    return Model(**{_FLAGS[flag][0]: flags[name] for flag, name in names.items()})


def model_settings(model: Model, options: RunOptions) -> dict[str, Any]:
    """What a resumed run has to share, by flag. The server may move."""
    shared = ("model", "dialect", "history", "max-tokens", "temperature")
    rules = {"max-steps": options.max_steps, "time": options.time, "condition": options.condition}
    return {flag: getattr(model, _FLAGS[flag][0]) for flag in shared} | rules
