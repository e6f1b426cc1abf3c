"""Passes frames from a thread to the event loop.

Each wakeup of the loop takes the GIL from the thread that is still building the other frames. A
batch of jobs therefore wakes it once, at its end.
"""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

type Frame = dict[str, Any]


class Socket(Protocol):
    # The same for every socket of the process.
    loop: asyncio.AbstractEventLoop

    async def write_frame(self, frame: Frame | None) -> None:
        """Send `frame`, or close if it is None. It must not suspend, so that order is kept."""

    def finish_job(self) -> None: ...


class _Batch:
    def __init__(self) -> None:
        self.frames_by_socket: dict[Socket, list[Frame | None]] = {}
        self.finished_sockets: list[Socket] = []

    def add_frame(self, socket: Socket, frame: Frame | None) -> None:
        """Merge consecutive frames, such as a command's changes and its response."""
        frames = self.frames_by_socket.setdefault(socket, [])
        if frame and frames and (last_frame := frames[-1]) and last_frame.keys().isdisjoint(frame):
            frames[-1] = last_frame | frame
        else:
            frames.append(frame)

    def submit(self) -> None:
        if sockets := [*self.frames_by_socket, *self.finished_sockets]:
            sockets[0].loop.call_soon_threadsafe(self._start_writing)

    def _start_writing(self) -> None:
        asyncio.create_task(self._write_frames(), eager_start=True)  # noqa: RUF006

    async def _write_frames(self) -> None:
        for socket, frames in self.frames_by_socket.items():
            for frame in frames:
                await socket.write_frame(frame)
        for socket in self.finished_sockets:
            socket.finish_job()


class _ThreadState(threading.local):
    batch: _Batch | None = None


_state = _ThreadState()


@contextmanager
def open_batch() -> Iterator[_Batch]:
    """Hold this thread's frames until its outermost batch ends."""
    if _state.batch:
        yield _state.batch
        return
    batch = _state.batch = _Batch()
    try:
        yield batch
    finally:
        _state.batch = None
        batch.submit()


def send_frame(socket: Socket, frame: Frame | None) -> None:
    """Send `frame` from any thread, or close `socket` if it is None."""
    with open_batch() as batch:
        batch.add_frame(socket, frame)


def report_finished_job(socket: Socket) -> None:
    """Call `socket.finish_job` in the event loop, after the frames of the current batch."""
    with open_batch() as batch:
        batch.finished_sockets.append(socket)
