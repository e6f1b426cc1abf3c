"""Run a command with DATABASE_URL set to a temporary PostgreSQL server."""

import os
import subprocess
import sys

from tooling.harness import services

if __name__ == "__main__":
    with services.run_postgresql(durable=False) as server:
        environment = os.environ | {"DATABASE_URL": server.get_url()}
        exit_code = subprocess.call(sys.argv[1:], env=environment)
    sys.exit(exit_code)
