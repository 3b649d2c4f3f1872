"""The tests in a task's file. Each gives True, False, or None where a fact that it needs is not known."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, model_validator

from pokemon.observation import PARTY_SIZE, Pokemon, Status
from study.tasks.facts import HIGH_RAM, WORK_RAM, Facts

Verdict = bool | None
NameKind = Literal["map", "item", "badge", "species", "move"]


def every(verdicts: Iterable[Verdict]) -> Verdict:
    """Return False if any verdict is False, or else None if any is unknown, or else True."""
    result: Verdict = True
    for verdict in verdicts:
        if verdict is False:
            return False
        result = result and verdict
    return result


def some(verdicts: Iterable[Verdict]) -> Verdict:
    """Return True if any verdict is True, or else None if any is unknown, or else False."""
    return opposite(every(map(opposite, verdicts)))


def opposite(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


OneOrMore = BeforeValidator(_as_list)


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, populate_by_name=True)


class Test(Table):
    """A table of tests, all of which must hold. An empty one would always hold, so it is refused."""

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if all(value in (None, (), {}) for _, value in self):
            raise ValueError("it is empty, so it tests nothing")
        return self


class Number(Test):
    """Limits on a number, or on its change since the start. A file may give a plain number, for exactly that."""

    min: StrictInt | None = None
    max: StrictInt | None = None
    min_change: StrictInt | None = None
    max_change: StrictInt | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, given: Any) -> Any:
        if not isinstance(given, dict | Number):
            return {"min": given, "max": given}
        if isinstance(given, dict) and "change" in given:
            rest = {key: value for key, value in given.items() if key != "change"}
            return rest | {"min_change": given["change"], "max_change": given["change"]}
        return given

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        for low, high in ((self.min, self.max), (self.min_change, self.max_change)):
            if low is not None and high is not None and low > high:
                raise ValueError(f"no number is at least {low} and at most {high}")
        return self

    def allows(self, now: int | None, at_start: int | None) -> Verdict:
        change = None if now is None or at_start is None else now - at_start
        return every((_within(now, self.min, self.max), _within(change, self.min_change, self.max_change)))


def _within(value: int | None, low: int | None, high: int | None) -> Verdict:
    if low is None and high is None:
        return True
    return None if value is None else (low is None or low <= value) and (high is None or value <= high)


class RamTest(Table):
    """A test of a number in the emulator's memory."""

    address: StrictInt
    value: Number
    size: int = Field(default=1, ge=1, le=8)
    """In bytes."""
    order: Literal["little", "big"] = "little"
    bcd: bool = False
    """Each byte holds two decimal digits."""
    mask: int | None = Field(default=None, ge=1)
    """Only these bits count."""

    @model_validator(mode="after")
    def _is_in_ram(self) -> Self:
        if not any(self.address in span and self.address + self.size <= span.stop for span in (WORK_RAM, HIGH_RAM)):
            raise ValueError(f"address {self.address:#06x} is not in 0xc000 to 0xdfff, or 0xff80 to 0xfffe")
        return self

    def verdict(self, now: Facts, start: Facts) -> Verdict:
        return self.value.allows(self._number(now), self._number(start))

    def _number(self, facts: Facts) -> int | None:
        if (data := facts.read(self.address, self.size)) is None:
            return None
        number = int.from_bytes(data, self.order) & (self.mask or -1)
        if not self.bcd:
            return number
        return int(digits) if (digits := f"{number:x}").isdecimal() else None


class MemberTest(Test):
    """A test that some member of the party passes. A change is from the start's first member of that name."""

    place: int | None = Field(default=None, ge=1, le=PARTY_SIZE)
    species: str | None = None
    name: str | None = None
    level: Number | None = None
    hp: Number | None = None
    status: Status | Literal["OK"] | None = None
    knows: Annotated[tuple[str, ...], OneOrMore] = ()
    holds: str | None = None

    def verdict(self, now: Facts, start: Facts) -> Verdict:
        if now.party is None:
            return None
        return some(every(self._verdicts(place, member, start)) for place, member in enumerate(now.party, 1))

    def _verdicts(self, place: int, member: Pokemon, start: Facts) -> Iterator[Verdict]:
        yield self.place in (None, place)
        for wanted, found in ((self.species, member.species), (self.name, member.name)):
            yield True if wanted is None else None if found is None else wanted == found
        if self.holds:  # vision learns what is held, or that nothing is, from the summary that shows the stats
            yield self.holds == member.held_item if member.held_item or member.stats else None
        before = next((each for each in start.party or () if each.name == member.name), Pokemon())
        if self.level:
            yield self.level.allows(member.level, before.level)
        if self.hp:
            yield self.hp.allows(member.hp, before.hp)
        yield self.status in (None, member.status or "OK")
        if self.knows:
            yield {*self.knows} <= {move.name for move in member.moves} if member.moves else None


class Condition(Test):
    """A test of the game's state. `ram` works on any cartridge, and the named facts need a game pack."""

    ram: Annotated[tuple[RamTest, ...], OneOrMore] = ()
    map: Annotated[tuple[StrictInt | str, ...], OneOrMore] = ()
    """The player is on one of these."""
    x: Number | None = None
    y: Number | None = None
    in_battle: bool | None = None
    money: Number | None = None
    items: dict[str, Number] = {}
    badges: Annotated[tuple[str, ...], OneOrMore] = ()
    party_size: Number | None = None
    pokemon: Annotated[tuple[MemberTest, ...], OneOrMore] = ()
    healthy: bool | None = None
    """Every member has full HP and no status."""
    blacked_out: bool | None = None
    """Every member has fainted."""
    any_of: tuple["Condition", ...] = ()
    none_of: Annotated[tuple["Condition", ...], OneOrMore] = ()

    def verdict(self, now: Facts, start: Facts) -> Verdict:
        return every(self._verdicts(now, start))

    def is_decidable(self, now: Facts, start: Facts) -> bool:
        """Return whether every fact that it could need is known, and not only those that settle it now."""
        return all(None not in [*part._verdicts(now, start)] for part in self.parts())

    def parts(self) -> Iterator["Condition"]:
        """Yield this condition and all that are nested in it."""
        yield self
        for inner in (*self.any_of, *self.none_of):
            yield from inner.parts()

    @property
    def needs_pack(self) -> bool:
        plain = ("ram", "any_of", "none_of")
        return any(value not in (None, (), {}) for part in self.parts() for key, value in part if key not in plain)

    def names(self) -> Iterator[tuple[NameKind, str | int]]:
        """Yield each name of the game's that it uses, with what it names."""
        for part in self.parts():
            yield from (("map", name) for name in part.map)
            yield from (("item", name) for name in part.items)
            yield from (("item", member.holds) for member in part.pokemon if member.holds)
            yield from (("badge", name) for name in part.badges)
            yield from (("species", member.species) for member in part.pokemon if member.species)
            yield from (("move", name) for member in part.pokemon for name in member.knows)

    def _verdicts(self, now: Facts, start: Facts) -> Iterator[Verdict]:
        yield from (test.verdict(now, start) for test in self.ram)
        if self.map:
            yield now.map and not {*now.map}.isdisjoint(self.map)
        for axis, limits in enumerate((self.x, self.y)):
            if limits:
                yield limits.allows(*(each.square[axis] if each.square else None for each in (now, start)))
        if self.in_battle is not None:
            yield _is(now.in_battle, self.in_battle)
        if self.money:
            yield self.money.allows(now.money, start.money)
        for item, limits in self.items.items():
            yield limits.allows(*(None if each.bag is None else each.bag.get(item, 0) for each in (now, start)))
        if self.badges:
            yield None if now.badges is None else {*self.badges} <= {*now.badges}
        yield from self._verdicts_on_party(now, start)
        if self.any_of:
            yield some(inner.verdict(now, start) for inner in self.any_of)
        yield from (opposite(inner.verdict(now, start)) for inner in self.none_of)

    def _verdicts_on_party(self, now: Facts, start: Facts) -> Iterator[Verdict]:
        if self.party_size:
            yield self.party_size.allows(*(None if each.party is None else len(each.party) for each in (now, start)))
        yield from (test.verdict(now, start) for test in self.pokemon)
        if self.healthy is not None:
            yield None if now.party is None else _is(every(map(_is_healthy, now.party)), self.healthy)
        if self.blacked_out is not None:
            out = None if now.party is None else bool(now.party) and all(each.status == "FNT" for each in now.party)
            yield _is(out, self.blacked_out)


def _is(verdict: Verdict, wanted: bool) -> Verdict:
    return verdict if wanted else opposite(verdict)


def _is_healthy(member: Pokemon) -> Verdict:
    return None if member.hp is None else member.hp == member.max_hp and not member.status
