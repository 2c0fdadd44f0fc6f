"""The manual's examples, as they are printed."""

import re

from tests.support.tools import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text()


def examples(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)


def languages(name):
    """Of its examples, so that a test can tell when a new kind has none."""
    return set(re.findall(r"^```(\w*)", page(name), re.MULTILINE)[::2])


def rows(name, *heading):
    """The cells of each row of the table that has this heading."""
    table = page(name).split(f"| {' | '.join(heading)} |\n")[1].split("\n\n")[0]
    return [row.strip("| ").split(" | ") for row in table.splitlines()[1:]]
