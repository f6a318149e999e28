"""The HTTP server.

A request goes through `dispatch`: `addressing` finds its app and episode, `routes` its handler,
and `access` admits it as a `Call`, which one of the `handlers` answers. `process` runs it all.
"""
