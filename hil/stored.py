"""What a board's flash would give it at the next power-up."""

from collections.abc import Mapping

from firmware import events, notes

EVENT_FILES = ("outbox.bin", "outbox2.bin", notes.FILE)


def stored_events(files: Mapping[str, bytes]) -> list[bytes]:
    *pages, noted = (files.get(name, b"") for name in EVENT_FILES)
    size = events.RECORD_BYTES
    return [page[at : at + size] for page in pages for at in range(0, len(page), size)] + notes.parse(noted)[0]
