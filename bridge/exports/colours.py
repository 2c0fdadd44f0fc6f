"""Which of eight colours a side has, as on the pages."""

from collections.abc import Sequence

# In the order of the classes `side-0` to `side-7`.
COLOURS = ("green", "blue", "red", "purple", "yellow", "teal", "pink", "grey")


def side_class(sides: Sequence[str], side: str) -> str:
    return f"side-{COLOURS.index(side_colour(sides, side))}"


def side_colour(sides: Sequence[str], side: str) -> str:
    """A side that is named after a colour has it, and the others take those that are left."""
    if side not in COLOURS:
        unclaimed = [colour for colour in COLOURS if colour not in sides] or COLOURS
        side = unclaimed[[one for one in sides if one not in COLOURS].index(side) % len(unclaimed)]
    return side
