"""The released name of `hub.runtime`."""

from hub.runtime import runtime_script, runtime_version

__all__ = ["runtime_script", "runtime_version"]
