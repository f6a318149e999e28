"""The process that starts every program, by forking. It uses the standard library alone.

    launcher ─ supervisor ─ program

The launcher waits outside any sandbox, with a script's usual imports done. It is handed only
descriptors, and never reads a job, so no program inherits anything of another. A supervisor reads
one job, enters its sandbox, and holds the program to its limits from where that cannot reach it.
"""
