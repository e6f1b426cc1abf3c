import asyncio
from unittest.mock import patch

from realtime import delivery, executors


class RecordingSocket:
    def __init__(self):
        self.loop = asyncio.get_running_loop()
        self.frames = []
        self.finished = asyncio.Event()

    async def write_frame(self, frame):
        self.frames.append(frame)

    def finish_job(self):
        self.finished.set()


def run_command_job(author_frames):
    """Return each socket's frames, and the number of event-loop wakeups."""

    async def run_job():
        author, reader = RecordingSocket(), RecordingSocket()

        def send_frames():
            delivery.report_finished_job(author)
            executors.submit_job("campaign", delivery.send_frame, reader, {"changes": [1]})
            for frame in author_frames:
                executors.submit_job("campaign", delivery.send_frame, author, frame)

        loop = author.loop
        with patch.object(loop, "call_soon_threadsafe", wraps=loop.call_soon_threadsafe) as wakeup:
            executors.submit_job("campaign", send_frames)
            await asyncio.wait_for(author.finished.wait(), 5)
        return author.frames, reader.frames, wakeup.call_count

    return asyncio.run(run_job())


def test_changes_and_response_share_one_frame_and_one_wakeup():
    author_frames, reader_frames, wakeup_count = run_command_job([{"changes": [1]}, {"answer": 2}])

    assert author_frames == [{"changes": [1], "answer": 2}]
    assert reader_frames == [{"changes": [1]}]
    assert wakeup_count == 1


def test_frames_with_same_key_or_around_close_stay_separate_and_ordered():
    frames = [{"changes": [1]}, {"changes": [2]}, None, {"answer": 3}]

    assert run_command_job(frames)[0] == frames
