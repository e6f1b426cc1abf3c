"""A script that runs the command in its arguments until its own standard input is closed.

The server holds the other end of that pipe, so the command ends with it, even after SIGKILL. An
orphaned tunnel would publish the next program that listens on the server's port.
"""

import os
import signal
import subprocess
import sys
import threading


def main() -> None:
    process = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)

    def kill_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        # On SIGTERM, cloudflared would wait 30 seconds for open WebSockets.
        process.kill()

    signal.signal(signal.SIGTERM, lambda *_: process.kill())
    threading.Thread(target=kill_at_end_of_input, daemon=True).start()
    sys.exit(process.wait())


if __name__ == "__main__":
    main()
