"""The club's drivers. This is the only place where a name is kept, so changing it here changes it in every match.

a match file says "Ana"       she is enrolled as driver-000007, and the match stores that
she is renamed "Anna"         the match now shows Anna; "Ana" in a file or a spreadsheet still means her
"A. Rossi" is merged in       his id, in his matches, leads to hers
she is erased                 both ids stay, with no name, and her vehicles show no driver
"""

import unicodedata
from dataclasses import dataclass, field

from pydantic import Field

from bridge.errors import BadInput, refusal
from bridge.rulesets.common.terms import Label
from bridge.schema import Strict, unknown

ID_PREFIX = "driver-"


class DriverName(Strict):
    name: Label = Field(min_length=1)


@dataclass
class Driver:
    name: str | None  # None once erased, or merged into another
    former_names: list[str] = field(default_factory=list)
    merged_into: str | None = None


class Drivers:
    def __init__(self, by_id: dict[str, Driver]) -> None:
        self.by_id = by_id
        self._index()

    def listed(self) -> dict[str, str]:
        """The names by id, in alphabetical order."""
        named = [(driver_id, one.name) for driver_id, one in self.by_id.items() if one.name]
        return dict(sorted(named, key=lambda pair: name_key(pair[1])))

    def merges(self) -> dict[str, str]:
        """The id that each merged one now leads to."""
        return {driver_id: one.merged_into for driver_id, one in self.by_id.items() if one.merged_into}

    def name_of(self, driver_id: str) -> str | None:
        """What is no id is a name that was never enrolled, as in a preview."""
        if (driver := self.by_id.get(driver_id)) is None:
            return driver_id
        return self.name_of(driver.merged_into) if driver.merged_into else driver.name

    def id_of(self, name: str) -> str | None:
        return self._ids.get(name_key(name))

    def id_or_name(self, name: str) -> str:
        """For what is only tried out, and so must enrol nobody."""
        return self.id_of(name) or name

    def find(self, id_or_name: str) -> str:
        driver = self.by_id.get(id_or_name)
        found = (driver.merged_into or id_or_name) if driver else self.id_of(id_or_name)
        if found is None or not self.name_of(found):
            raise BadInput(unknown("driver", id_or_name, self.listed().values()))
        return found

    def enrol(self, name: str) -> str:
        """The id of whoever has or had this name, or else a new one."""
        return self.id_of(name) or self.add(name)

    def add(self, name: str) -> str:
        self._claim(name, None)
        number = int(max(self.by_id, default="0").removeprefix(ID_PREFIX)) + 1
        # All are of one length, so that none is the beginning of another in a text.
        self.by_id[driver_id := f"{ID_PREFIX}{number:06}"] = Driver(_tidy(name))
        self._ids[name_key(name)] = driver_id
        return driver_id

    def rename(self, driver_id: str, name: str) -> None:
        self._claim(name, driver_id)
        driver = self.by_id[driver_id]
        if driver.name and name_key(driver.name) != name_key(name):
            driver.former_names.append(driver.name)
        driver.name = _tidy(name)
        self._index()

    def merge(self, driver_id: str, into: str) -> None:
        if driver_id == into:
            raise refusal("club.same_driver")
        merged = self.by_id[driver_id]
        self.by_id[into].former_names += filter(None, [*merged.former_names, merged.name])
        for one in (driver_id, *(earlier for earlier, later in self.merges().items() if later == driver_id)):
            self.by_id[one] = Driver(None, merged_into=into)
        self._index()

    def erase(self, driver_id: str) -> None:
        self.by_id[driver_id] = Driver(None)
        self._index()

    def _claim(self, name: str, driver_id: str | None) -> None:
        """A name that somebody only used to have is free."""
        if holder_id := self.id_of(name):
            holder = self.by_id[holder_id]
            if holder_id != driver_id and name_key(holder.name or "") == name_key(name):
                raise refusal("club.name_taken", name=holder.name)
            holder.former_names = [one for one in holder.former_names if name_key(one) != name_key(name)]

    def _index(self) -> None:
        self._ids = {
            name_key(name): driver_id
            for driver_id, one in self.by_id.items()
            for name in filter(None, (*one.former_names, one.name))
        }


def name_key(name: str) -> str:
    """Letter case, spacing and a phone's curly apostrophe tell no two names apart."""
    return unicodedata.normalize("NFKC", _tidy(name)).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
