import asyncio

import pytest
from structlog.testing import capture_logs


@pytest.fixture
def referee(tankbridge, bridge):
    """Runs a command against the test's own bridge, which needs the loop meanwhile."""

    async def run(*arguments):
        with capture_logs():  # the bridge's own, which would be mixed with the command's output
            return await asyncio.to_thread(tankbridge, *arguments, "--data", bridge.folder.path)

    return run
