"""A trace in Harbor's Agent Trajectory Interchange Format (ATIF), which other tools read."""

from functools import cache
from importlib.metadata import version
from typing import Any

from hub.tasks.engine.traces.trace import Step, TraceFile

_TOKENS = ("prompt_tokens", "completion_tokens", "cached_tokens")

Json = dict[str, Any]


def as_atif(trace: TraceFile) -> Json:
    """Images go by their paths in the trace's folder, and the outcome in `extra`."""
    opening, steps = trace.split_opening()
    shown = [_text(trace.instruction), *_image(opening)]
    asked = {"step_id": 1, "source": "user", "message": shown}
    turns = [_turn(number, step) for number, step in enumerate(steps, 2)]
    used = [turn["metrics"] for turn in turns if "metrics" in turn]
    totals = {f"total_{name}": sum(each.get(name, 0) for each in used) for name in _TOKENS if used}
    model = {"model_name": trace.agent} if used else {}
    return {
        "schema_version": "ATIF-v1.8",
        "agent": {"name": trace.agent, "version": _release(), **model},
        "steps": [asked, *turns],
        "final_metrics": {**totals, "total_steps": 1 + len(turns)},
        "extra": {"task": trace.task, **trace.outcome.as_json()},
    }


def _turn(number: int, step: Step) -> Json:
    calls = [
        {
            "tool_call_id": f"call-{number}-{place}",
            "function_name": action["type"],
            "arguments": {name: value for name, value in action.items() if name != "type"},
        }
        for place, action in enumerate(step.actions, 1)
    ]
    said = [_text(text) for text in (step.error, step.output) if text]
    result = {"content": said + _image(step)}
    source = {"source_call_id": calls[-1]["tool_call_id"]} if calls else {}
    usage = step.usage or {}
    metrics = {name: usage[name] for name in _TOKENS if usage.get(name) is not None}
    turn = {
        "step_id": number,
        "source": "agent",
        "message": step.reply or step.action,
        "observation": {"results": [source | result]},
    }
    optional: Json = {"tool_calls": calls, "metrics": metrics}
    return turn | {name: value for name, value in optional.items() if value}


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _image(step: Step) -> list[Json]:
    if not (path := step.screenshot):
        return []
    media_type = "image/png" if path.endswith(".png") else "image/jpeg"
    return [{"type": "image", "source": {"media_type": media_type, "path": path}}]


@cache
def _release() -> str:
    return version("cua-hub")
