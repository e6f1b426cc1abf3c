"""The baseline: a minimal server that commits one row, then sends 2 KB to each socket."""

import asyncio
import json
import sqlite3
import sys

from websockets.asyncio.server import ServerConnection, broadcast, serve

FRAME_BYTES = 2000


async def run_server(port: int, path: str) -> None:
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE actions (fields TEXT)"
    )

    async def handle_connection(socket: ServerConnection) -> None:
        async for text in socket:
            message = {"say": "ping"} if text == "ping" else json.loads(text)
            if message["say"] != "do":
                await socket.send("{}")
                continue
            database.execute("INSERT INTO actions VALUES (?)", [message["fields"]])
            frame = {"changes": [[message["fields"]]], "answer": {"id": message["id"]}}
            broadcast(server.connections, json.dumps(frame).ljust(FRAME_BYTES))

    # Compression is off, as in Daphne.
    async with serve(
        handle_connection, "127.0.0.1", port, compression=None, ping_interval=None
    ) as server:
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(run_server(int(sys.argv[1]), sys.argv[2]))
