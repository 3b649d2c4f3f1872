"""A real game that is played through the tools from pixels, while the test reads its RAM."""

from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.types import ElicitResult

from common.errors import GbrigError
from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.settings import Settings
from gen1.ram import records
from mcp_server.server import build_server
from pokemon.packs import load_facts
from pokemon.ram.reader import ram_reader
from study.replies import fields_of, text_of
from tests.matrix import battery

HUMAN_ANSWER = "North"
ASKS_FOR_A_REPEAT = ("out_of_time", "long_way")
MAX_REPEATS = 5


@contextmanager
def switched_on(game, kind=None, **settings):
    async def human(context, params):
        return ElicitResult(action="accept", content={"answer": HUMAN_ANSWER})

    chosen = Settings(speed=0, **settings)
    failure = None
    with open_host(chosen) as host, start_blocking_portal() as portal:
        client = Client(build_server(host, offered_tools(chosen)), elicitation_callback=human)
        with portal.wrap_async_context_manager(client):
            try:
                yield (kind or Console)(load_facts(game), chosen, host, client, portal)
            except BaseException as error:  # the client would wrap it in an ExceptionGroup
                failure = error
    if failure:
        raise failure


class Console:
    """Calls go to the server. Every property comes from RAM, and names things in English."""

    def __init__(self, facts, settings, host, client, portal):
        self.facts, self.settings, self.host, self.client, self.portal = facts, settings, host, client, portal
        self.tried = []  # the calls that are under test, as tool and arguments
        self.reader = ram_reader(facts)

    @property
    def _at(self):
        return self.facts.release.ram

    def call(self, tool, /, expect="done", **arguments):
        """Make a call that prepares for another. `expect` is its outcome or cause."""
        for _ in range(MAX_REPEATS):
            result = self.portal.call(self.client.call_tool, tool, arguments)
            if result.is_error:
                raise GbrigError(text_of(result))
            reply = fields_of(result)
            if reply.get("cause") not in ASKS_FOR_A_REPEAT:
                break
        ending = reply.get("outcome", "done"), reply.get("cause")
        assert expect is None or expect in ending, f"{tool}{arguments} ended {ending}: {reply.get('reason')}"
        return reply

    def test(self, tool, /, expect="done", **arguments):
        """Make a call that fills a cell of the table, provided that the rest of its step passes."""
        self.tried.append((tool, arguments))
        reply = self.call(tool, expect, **arguments)
        if self.host.running and self.seen.scene == "overworld":
            self.check_what_is_known()
        return reply

    def check_what_is_known(self):
        """Whatever vision has or remembers of the place, the money, the bag and the party is true."""
        seen = self.seen
        if seen.map_id is not None and seen.player and seen.player.x is not None and not seen.player.stride:
            place = seen.map, seen.player.x, seen.player.y
            assert place == self.place, f"the player is seen at {place}, and is at {self.place}"
        assert seen.money in (None, self.money), f"¥{seen.money} is remembered, and there is ¥{self.money}"
        bag = self.reader.bag(self.ram)
        assert seen.bag in (None, bag), f"the remembered bag is wrong: {set(seen.bag) ^ set(bag)}"
        for told, true in zip(seen.party, self.party, strict=True) if seen.party else ():
            for part in ("name", "species", "level", "hp", "max_hp", "held_item"):
                assert getattr(told, part) in (None, getattr(true, part)), f"{part} is wrong: {told}, not {true}"

    @property
    def seen(self):
        return self.host.game.state.seen

    @property
    def ram(self):
        return self.host.game.hal.memory.work_ram()

    @property
    def frame(self):
        return self.host.game.hal.clock.frame

    def byte(self, distance):
        """The byte at one of `battery`'s distances from the badges."""
        return self.ram[self._at.obtained_badges + distance]

    def field(self, name):
        return self.ram[getattr(self._at, name)]

    @property
    def place(self):
        return self.facts.maps[self.field("cur_map")].name, self.field("x_coord"), self.field("y_coord")

    @property
    def map(self):
        return self.place[0]

    @property
    def money(self):
        return self.reader.money(self.ram)

    @property
    def bag(self):
        items = self.reader.bag(self.ram)
        return {self.facts.item_named[item.name].key: item.count or 1 for item in items}

    @property
    def pc_items(self):
        count, first = self.byte(battery.PC_ITEMS), battery.PC_ITEMS + 1
        return {self.facts.items[self.byte(first + 2 * n)].key: self.byte(first + 2 * n + 1) for n in range(count)}

    @property
    def party(self):
        return self.reader.party(self.ram)

    @property
    def species(self):
        return [self.facts.species_named[member.species].key for member in self.party]

    def member(self, species):
        return self.party[self.species.index(species)]

    def moves(self, species):
        """The PP that is left of each."""
        return {self.facts.move_named[move.name].key: move.pp for move in self.member(species).moves}

    @property
    def box(self):
        """The species in the open box."""
        start = battery.BOX_COUNT.get(self.facts.language, battery.BOX_COUNT_ELSEWHERE)
        return [self.facts.species[self.byte(start + 1 + slot)].key for slot in range(self.byte(start))]

    @property
    def open_box(self):
        return (self.byte(battery.OPEN_BOX) & 0x7F) + 1

    @property
    def in_battle(self):
        return self.reader.in_battle(self.ram)

    @property
    def start_menu_is_open(self):
        return self.field("font_loaded") & 1 == 1

    def battler(self, side):
        """`side` is battle_mon or enemy_mon."""
        return records.read_battler(self.ram, getattr(self._at, side), self._at, self.facts)

    def local(self, species):
        """A species' name in this release."""
        return next(each.name for each in self.facts.species.values() if each.key == species)
