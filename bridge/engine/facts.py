"""Facts, and the log entries that the replay makes of them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, StringConstraints
from typing_extensions import TypedDict

from bridge.errors import BadInput
from bridge.i18n import Line
from bridge.schema import Problem, Strict, Text, fold, unknown, validate

# ok: it took effect. nothing: it did not, and says why. held: it waits for the referee. refused: a rule forbids it.
# void: struck out. withdrawn: a timer's entry that a correction has undone, or one that a later entry replaces.
Standing = Literal["ok", "nothing", "held", "refused", "void", "withdrawn"]


Lane = tuple[str, ...]


class Concerns(NamedTuple):
    """Whom an event names. Its entry is secret while any of them is, even if it is refused or struck out."""

    subject: str | None = None  # the unit by which a correction cites the entry
    others: Iterable[str | int | None] = ()  # whatever `State.keys_for` understands
    board: str | None = None
    entry: str | None = None


class Details(TypedDict, total=False):
    """What an entry tells programs, beside its words. Each ruleset extends it."""

    entry: str
    replaces: str  # an earlier entry, which leaves the log


class Event(Strict):
    """Something that happened. A subclass names itself in `do`, and says in `apply` what it does to the state."""

    do: ClassVar[str]
    # Of these fields an event has one at most, so amending one clears the others.
    alternatives: ClassVar[tuple[str, ...]] = ()

    def apply(self, step: Any) -> None:
        """A subclass declares `step` as its ruleset's `Step`."""
        raise NotImplementedError

    def concerns(self) -> Concerns:
        return Concerns()

    def check_new(self, state: Any, before: Self | None) -> Iterable[Problem]:
        """Its mistakes as new input, or as an amendment of `before`. What is stored is never asked."""
        return ()

    def lanes(self, *, void: bool = False) -> tuple[Lane, ...]:
        """The lists in which the timeline files it, for other events to look it up by time."""
        return ()

    @classmethod
    def amendable(cls) -> tuple[str, ...]:
        return ()

    def amended(self, changes: Mapping[str, Any]) -> Self:
        changes = {fold(key): value for key, value in changes.items()}
        known = self.amendable()
        if not known:
            raise BadInput(f"set: a {self.do!r} entry has nothing to amend: void it instead")
        if strangers := [key for key in changes if key not in known]:
            raise BadInput(*(f"set: {unknown('field', key, known)}" for key in strangers))
        cleared = set(self.alternatives) if any(changes.get(key) is not None for key in self.alternatives) else None
        return validate(type(self), self.model_dump(exclude_defaults=True, exclude=cleared) | changes)


class Command(Event):
    """An event that the referee may send."""

    # It moves the match's phase or turn on, so what it means depends on every other that does.
    sets_the_clock: ClassVar[bool] = False
    # The ruleset's roster holds all that it did, so an edited set-up has no need of it.
    in_roster: ClassVar[bool] = False

    def is_overtaken_by(self, other: Event) -> bool:
        """Whether a referee who had not seen `other` must look at it before this is taken."""
        if self.sets_the_clock:
            return isinstance(other, Command) and other.sets_the_clock
        return other.do == self.do and other.model_dump() == self.model_dump()

    @classmethod
    def amendable(cls) -> tuple[str, ...]:
        return tuple(cls.model_fields)


class Correction(Command):
    """The timeline applies it to its entry. In its own place it is only logged."""

    strikes_out: ClassVar[bool] = False

    entry: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    reason: Text | None = Field(None, description="Why, for the log.")

    @classmethod
    def amendable(cls) -> tuple[str, ...]:
        return ()

    def concerns(self) -> Concerns:
        return Concerns(entry=self.entry)

    def is_overtaken_by(self, other: Event) -> bool:
        return isinstance(other, Correction) and other.entry == self.entry

    def correct(self, event: Event) -> Event:
        return event


class Reported(Event):
    """An event that a board sent. Its entry is named `BOARD/BOOT/SEQ`."""

    board: str
    ms: int | None = Field(None, description="When it happened, on the board's clock.")
    delay_ms: int = Field(0, description="How long after that it reached the bridge.")

    def concerns(self) -> Concerns:
        return Concerns(board=self.board)


class Fact(NamedTuple):
    id: str
    at_ms: int
    event: Event


class Placed(NamedTuple):
    """A fact in its place on the timeline, as its corrections leave it."""

    place: tuple[int, int, str, str, int]
    fact: Fact
    event: Event
    void: bool = False
    corrections: tuple[Fact, ...] = ()  # those that stand


class Entry(NamedTuple):
    """One line of the log. Where a timer made it, it has no `placed`."""

    id: str
    at_ms: int
    clock_ms: int
    kind: str
    standing: Standing
    says: tuple[Line, ...]
    subjects: tuple[str, ...]  # the ids of those that it is about
    points: Mapping[str, int]
    needs: str | None  # the field that the referee must supply
    details: Details
    placed: Placed | None
