import asyncio
import threading

import pytest

from bridge.journal.worker import Worker


@pytest.fixture
def worker():
    worker = Worker("test")
    yield worker
    worker.finish()


async def test_a_job_that_fails_tells_its_caller_and_the_next_still_runs(worker):
    with pytest.raises(ZeroDivisionError):
        await worker.run(lambda: 1 / 0)
    assert await worker.run(lambda: threading.current_thread().name) == "test"


async def test_a_finished_worker_leaves_nobody_waiting(worker):
    worker.finish()
    with pytest.raises(RuntimeError, match="finished"):
        await worker.run(int)


async def test_a_job_whose_caller_gives_up_is_finished_before_the_next(worker):
    go_on, finished, complaints = threading.Event(), [], []
    asyncio.get_running_loop().set_exception_handler(lambda _, complaint: complaints.append(complaint))
    worker.run(lambda: finished.append(go_on.wait())).cancel()
    after = worker.run(finished.copy)
    go_on.set()
    assert (await after, complaints) == ([True], [])
