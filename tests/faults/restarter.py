"""Runs `cua-hub` with these arguments again for each line of input, and prints its process id.

The imports are done once, before the fork, which makes a hundred restarts cheap.
"""

import os
import sys

import hub.cli.serve
import hub.server.app

if __name__ == "__main__":
    while sys.stdin.readline():
        if (pid := os.fork()) == 0:
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            sys.exit(hub.cli.main())
        print(pid, flush=True)
        os.waitpid(pid, 0)
