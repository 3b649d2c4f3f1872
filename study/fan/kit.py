"""Manages the party and the bag of the fan (the random test player): who leads, and which items to use or drop."""

from contextlib import suppress
from random import Random

from pokemon.facts import GameFacts, ItemFacts
from pokemon.observation import BAG_KINDS
from study.caller import Caller, Setback
from study.fan import lore
from study.fan.lore import Member

CROWDED_BAG = BAG_KINDS - 5  # above this it stores things in a Center, and picks nothing up
FULL_BAG = BAG_KINDS - 2  # above this it throws things away, so that a gift fits
MIN_TM_POWER = 40
MIN_LEAD_SHARE = 0.4  # of the best member's level
SNACKS = ("RARE CANDY", "HP UP", "PROTEIN", "IRON", "CARBOS", "CALCIUM")
# Whatever is not here is parted with first, and then these from the front.
KEPT = (
    *("AWAKENING", "REPEL", "POTION", "PARLYZ HEAL", "ANTIDOTE", "MOON STONE", "NUGGET", "POKé BALL", "SUPER REPEL"),
    *("SUPER POTION", "GREAT BALL", "X ATTACK", "X SPEED", "X SPECIAL", "FULL HEAL", "REVIVE", "ELIXER"),
    *("HYPER POTION", "FULL RESTORE", "FRESH WATER", "MASTER BALL"),
)


class Kit:
    """Holds the party and the bag as last looked up, and makes the calls that swap the lead and use or drop items."""

    def __init__(self, caller: Caller, facts: GameFacts, random: Random) -> None:
        self._caller, self._random = caller, random
        self.facts = facts
        self.party: list[Member] = []
        self.size = 0  # of the party, with its eggs
        self.bag: dict[str, int] = {}  # by English name
        self.money = 0
        self.joined_at: dict[int, int] = {}  # the first level of each family that it has owned, oldest first

    @property
    def ace(self) -> Member:
        return max(self.party, key=lambda member: member.level)

    @property
    def spare(self) -> Member | None:
        """The weakest Pokémon that the party can do without, if any: not the strongest, and with no HM move."""
        free = [each for each in self.party if each != self.ace and not lore.hm_count(self.facts, each)]
        return min(free, key=lambda member: member.level, default=None)

    @property
    def crowding(self) -> list[ItemFacts]:
        """The items that take up room: the whole bag or, where it has pockets, the one that can fill."""
        return [item for item in self._items() if item.pocket in (None, "items")]

    async def look(self) -> None:
        """Update `party`, `bag` and `money` from the server, opening menus only for what it does not know."""
        caller = self._caller
        state = await caller.look_up()
        if "money" not in state:
            state = await caller.read_menus("card")
        if "bag" not in state:
            state = await caller.read_menus("bag")
        if not self._is_whole(state.get("party")):
            state = await caller.read_menus("moves")
        party = state.get("party", ())
        if party and not self._is_whole(party):
            raise Setback("refresh_state was done, and the party's species, levels or moves are still unknown.")
        self.size = len(party)
        self.party = [Member.told(self.facts, at, told) for at, told in enumerate(party, 1) if not told.get("egg")]
        for member in self.party[:1] + self._by_level()[::-1]:
            self.joined_at.setdefault(lore.family(self.facts, member.species), member.level)
        self.bag = {self.facts.item_named[each["name"]].key: each.get("count", 1) for each in state.get("bag", ())}
        self.money = state.get("money", 0)

    async def do(self, tool: str, **arguments: object) -> None:
        await self._caller.act(tool, **arguments)
        await self.look()

    async def lead_with(self, member: Member) -> None:
        if member.place != 1:
            await self.do("manage_party", action="swap", pokemon=member.place)

    async def take_turns(self) -> None:
        """Move a random Pokémon that is strong enough to fight to the front of the party."""
        fit = [each for each in self.party if not each.has_fainted and each.level >= MIN_LEAD_SHARE * self.ace.level]
        await self.lead_with(self._random.choice(fit or self.party))

    async def use_finds(self) -> None:
        """Use each evolution stone, vitamin and TM in the bag that benefits a Pokémon in the party."""
        for item in list(self.bag):
            if item in SNACKS:
                with suppress(Setback):  # a vitamin does nothing for a well trained Pokémon
                    await self.do("use_item", item=item, target=self.ace.place)
                await self._settle_new_move()
            elif member := next((each for each in self._by_level() if item in lore.stones_for(self.facts, each)), None):
                await self.do("use_item", item=item, target=member.place)
            elif item.startswith("TM"):
                await self._offer_tm(item)

    async def teach_hm(self, item: str) -> bool:
        """Teach an HM's move to a party member, and return whether one now knows it.

        Surf goes to the strongest that can learn it. The others go, if possible, to a weaker one that has HM moves.
        """
        facts, move = self.facts, lore.machine_move(self.facts, item)
        assert move
        if any(move in member.moves for member in self.party):
            return True
        if not (able := [member for member in self._by_level() if member.can_learn(move)]):
            return False
        carrier = max(able, key=lambda each: (each != self.ace, lore.hm_count(facts, each), each.level))
        pupil = able[0] if move.key == "SURF" else carrier
        forget = lore.move_to_forget(facts, pupil, move, must_learn=True)
        await self.do("use_item", item=item, target=pupil.place, move=forget and forget.name)
        return True

    async def thin_out(self, action: str, kinds: int) -> None:
        """Deposit or toss the least useful items, until the bag holds no more than `kinds` different ones."""
        loose = [item for item in self.crowding if not item.key_item]
        loose.sort(key=lambda item: (KEPT.index(item.key) if item.key in KEPT else -1, item.price))
        for item in loose[: max(0, len(self.crowding) - kinds)]:
            await self.do("manage_item", action=action, item=item.key, count=self.bag[item.key])

    def for_sale(self) -> list[str]:
        return [item.key for item in self._items() if item.key == "NUGGET" or (item.teaches and not item.key_item)]

    async def _offer_tm(self, item: str) -> None:
        move = lore.machine_move(self.facts, item)
        assert move
        for member in self._by_level() if move.power >= MIN_TM_POWER else ():
            forget = lore.move_to_forget(self.facts, member, move, must_learn=False)
            if member.can_learn(move) and forget != move:
                name = self._random.choice((item, move.key, move.name))
                await self.do("use_item", item=name, target=member.place, move=forget and forget.name)
                return

    async def _settle_new_move(self) -> None:
        """Decline the new move that the game is offering, if any. A level from a Rare Candy may bring one."""
        if self._caller.state.get("cause") == "new_move":
            await self.do("learn_move", forget="none")

    def _by_level(self) -> list[Member]:
        return sorted(self.party, key=lambda member: -member.level)

    def _items(self) -> list[ItemFacts]:
        return [self.facts.item_named[key] for key in self.bag]

    @staticmethod
    def _is_whole(party: list[dict[str, object]] | None) -> bool:
        hatched = (member for member in party or () if not member.get("egg"))
        return bool(party) and all({"species", "level", "moves"} <= member.keys() for member in hatched)
