"""Days and seasons, by this computer's time zone."""

from datetime import date, datetime
from typing import NamedTuple

from bridge.errors import BadInput
from bridge.schema import fold, quote

UNDATED = date(1970, 1, 1)


class Period(NamedTuple):
    """One day, one season, or with neither all time."""

    day: date | None = None
    season: int | None = None

    def holds(self, day: date, season_starts: int) -> bool:
        return self.day in (None, day) and (self.season is None or self.season == season_of(day, season_starts))


def local_day(wall_ms: int) -> date:
    return date.fromtimestamp(wall_ms // 1000)


def day_opened(opened_utc: str) -> date:
    try:
        return datetime.fromisoformat(opened_utc).astimezone().date()
    except (ValueError, OverflowError, OSError):  # an imported file may state anything
        return UNDATED


def season_of(day: date, season_starts: int) -> int:
    """A season goes by the year in which it begins, on the first of the month `season_starts`."""
    return day.year - (day.month < season_starts)


def period_named(day: str | None, season: str | None, today: date, season_starts: int) -> Period:
    if day and season:
        raise BadInput("a day and a season are both named: keep one")
    if day:
        try:
            return Period(day=today if fold(day) == "today" else date.fromisoformat(day.strip()))
        except ValueError:
            raise BadInput(f"{quote(day)} is no day: write it like {today}, or `today`") from None
    if not season:
        return Period()
    if fold(season) == "current":
        return Period(season=season_of(today, season_starts))
    if len(year := season.strip()) != 4 or not year.isdecimal():
        raise BadInput(f"{quote(season)} is no season: give the year in which it began, or `current`")
    return Period(season=int(year))
