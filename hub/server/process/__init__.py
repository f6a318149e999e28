"""The hub as a process: its sockets, its workers, and HTTP on the wire."""
