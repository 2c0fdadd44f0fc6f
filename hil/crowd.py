"""Spectators who read from a daemon for as long as they are let, in a process of their own.

    with crowd(data_folder, 60, ["/api/matches"]) as answers:
        ...
    answers["200"], answers["503"], answers["cut off"]

They find the daemon anew for each request, so it may be killed and started again meanwhile.
"""

import asyncio
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from threading import Thread

import aiohttp

AWAY_S = 1.0


@contextmanager
def crowd(data: Path, readers: int, paths: Sequence[str], pause_s: float = 0) -> Iterator[Counter[str]]:
    """Each reader keeps to one of `paths`. The answers are counted by kind, as they come."""
    answers: Counter[str] = Counter()
    command = [sys.executable, "-m", "hil.crowd", str(data), str(readers), str(pause_s), *paths]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin
        assert process.stdout
        process.stdout.readline()
        counting = Thread(target=answers.update, args=[map(str.strip, process.stdout)])
        counting.start()
        try:
            yield answers
        finally:
            process.stdin.close()
            counting.join()


async def _gather(data: Path, readers: int, pause_s: float, paths: Sequence[str]) -> None:
    async def read(http: aiohttp.ClientSession, path: str) -> None:
        while True:
            try:
                url = json.loads((data / "running.json").read_text())["url"]
                async with http.get(url + path) as answer:
                    async for _ in answer.content.iter_any():
                        pass
                outcome, wait_s = str(answer.status), float(answer.headers.get("Retry-After", pause_s))
            except (OSError, aiohttp.ClientError):
                outcome, wait_s = "cut off", AWAY_S
            print(outcome, flush=True)
            await asyncio.sleep(wait_s)

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http, asyncio.TaskGroup() as group:
        tasks = [group.create_task(read(http, path)) for _, path in zip(range(readers), cycle(paths))]
        print("reading", flush=True)
        await asyncio.to_thread(sys.stdin.read)
        for task in tasks:
            task.cancel()


if __name__ == "__main__":
    asyncio.run(_gather(Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), sys.argv[4:]))
