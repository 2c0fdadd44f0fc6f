"""The two ways in which tankbridge says no."""

from bridge.i18n import Line, line, say


class Explained(str):
    """A mistake as the writer of a file or a program is told it. A form shows `line` beside the field at `path`."""

    line: Line
    path: tuple[str | int, ...] = ()


def explained(text: str, key: str, /, **values: object) -> Explained:
    """`text`, which a referee is told as `mistake.KEY`."""
    mistake = Explained(text)
    mistake.line = line(f"mistake.{key}", **values)
    return mistake


class BadInput(Exception):
    """The input is malformed or names something unknown. Each problem gives its cause and its fix."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class FromNewerRelease(BadInput):
    """The input holds something that this release does not know."""


class Refused(Exception):
    """The input is well formed, but a rule forbids it now. `line` says why, in any language."""

    def __init__(self, reason: Line) -> None:
        super().__init__(reason)
        self.line = reason

    def __str__(self) -> str:
        return say([self.line])


def refusal(key: str, /, **values: object) -> Refused:
    """The refusal whose text is `refused.KEY`."""
    return Refused(line(f"refused.{key}", **values))
