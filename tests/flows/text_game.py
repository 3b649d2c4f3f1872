"""The rules behind the text console's menus: the bag, the party, a shop, a PC and a lift. Nobody walks."""

from dataclasses import dataclass, field

from hal.buttons import Button
from pokemon.observation import BAG_KINDS, PARTY_SIZE, Observation
from pokemon.packs import load_facts
from pokemon.symbols import PICTURE
from pokemon.terrain import terrain
from tests.flows.text_console import DOWN, UP, A, B, ask, how_many, menu, over, say, saying, scrolling
from tests.ground import walkable_view
from tests.screens.conftest import Canvas
from vision.observation import STEPS, Player

FIELD_MOVES = ("CUT", "FLY", "SURF", "STRENGTH", "FLASH", "DIG", "SOFTBOILED")
PC_BOX = (0, 0, 15, 9)
BOX_SIZE = 20


@dataclass
class Member:
    name: str
    level: int = 10
    hp: int = 30
    moves: list = field(default_factory=lambda: ["TACKLE"])
    able: bool = True  # to learn from a TM
    species: str = "RATTATA"
    pp: dict = field(default_factory=dict)  # of the moves that are not full


@dataclass
class TextGame:
    place: tuple = ("CELADON_CITY", 20, 12, "down")
    ahead: str | None = None  # the method that answers A
    party: list = field(default_factory=lambda: [Member("PAL")])
    bag: dict = field(default_factory=dict)
    money: int = 1000
    wares: tuple = ("POKé BALL", "POTION", "ANTIDOTE", "REPEL", "TM01")
    stored: dict = field(default_factory=dict)
    boxes: dict = field(default_factory=dict)
    open_box: int = 1
    floors: tuple = ()
    works_here: tuple = ()  # field moves
    holds_another_save: bool = False
    happened: list = field(default_factory=list)

    facts = load_facts("red")

    def overworld(self):
        name, x, y, facing = self.place
        map_id = self.facts.map_named[name].id
        walkable = walkable_view(terrain(self.facts, map_id), x, y)
        return Observation("overworld", map_id=map_id, map=name, player=Player(x, y, facing), walkable=walkable)

    def play(self):
        while True:
            button = yield self.overworld()
            if button in STEPS:
                self.place = (*self.place[:3], str(button))
            elif button == Button.START:
                yield from self.start_menu()
            elif button == A and self.ahead:
                yield from getattr(self, self.ahead)()

    def start_menu(self):
        labels, chosen = ["POKéDEX", "POKéMON", "ITEM", "KIM", "SAVE", "OPTION", "EXIT"], 0
        while True:
            chosen, behind = yield from menu(Canvas(), (10, 0, 19, 15), labels, cursor=chosen)
            if chosen is None or (yield from {1: self.party_menu, 2: self.bag_menu, 4: self.save}[chosen](behind)):
                return

    def save(self, behind):
        if (yield from ask(behind, "Keep your place?")) and (
            not self.holds_another_save or (yield from ask(behind, "Wipe the old one?"))
        ):
            self.holds_another_save = False
            self.happened.append("saved")
            yield from say(Canvas(), "KIM saved the game here.")
        return True

    def party_list(self, cursor=0, *, suitability=False):
        members = [(member.name, member.level, member.hp, 30, "" if member.hp else "FNT") for member in self.party]
        while True:
            drawn = Canvas(fill=" ").party(*members, cursor=cursor)
            for slot, member in enumerate(self.party if suitability else ()):
                drawn.put(3, 2 * slot + 1, " " * 9 + ("ABLE" if member.able else "NOT ABLE").ljust(8))
            if (button := (yield drawn)) in (A, B):
                return cursor if button == A else None, over(drawn).put(0, 2 * cursor + 1, "▷")
            cursor = (cursor + (button == DOWN) - (button == UP)) % len(members)

    def party_menu(self, _):
        slot = 0
        while True:
            slot, behind = yield from self.party_list(slot)
            if slot is None:
                return False
            labels = [move for move in self.party[slot].moves if move in FIELD_MOVES] + ["STATS", "SWITCH", "CANCEL"]
            box = (7 if len(labels) > 3 else 11, 17 - 2 * len(labels), 19, 17)
            chosen, _ = yield from menu(behind, box, labels, top=1)
            label = "CANCEL" if chosen is None else labels[chosen]
            if label == "STATS":
                yield from self.summary(self.party[slot])
            elif label == "SWITCH" and (other := (yield from self.party_list(slot))[0]) is not None:
                self.party[slot], self.party[other] = self.party[other], self.party[slot]
            elif label in self.works_here:
                self.happened.append((self.party[slot].name, label))
                yield from say(Canvas(), "And so it was done.")
                return True
            elif label in FIELD_MOVES:
                yield from say(behind, "Not in this place.")

    def pp(self, member, move):
        most = self.facts.move_named[move].pp
        return f"{member.pp.get(move, most):2}/{most:2}"

    def summary(self, member):
        head = Canvas(fill=" ").put(1, 7, f"№.{self.facts.species_named[member.species].dex:03}").put(9, 1, member.name)
        first = over(head).box(0, 8, 9, 17).put(14, 2, f"Ⅼ{member.level}").put(12, 4, f"{member.hp:3}/ 30")
        second = over(head).box(0, 8, 19, 17).put(2, 9, *member.moves)
        first.put(6, 10, *[" 20"] * 4)
        second.put(14, 10, *(self.pp(member, move) for move in member.moves))
        for page in (first, second):
            while (yield page) not in (A, B):
                pass

    def listed(self, items):
        return [name if self.facts.item_named[name].key_item else (name, f"×{n:2}") for name, n in items.items()]

    def bag_menu(self, behind):
        index = 0
        while True:
            index, shown = yield from scrolling(behind, self.listed(self.bag), index)
            if index is None:
                return False
            name = list(self.bag)[index]
            chosen, shown = yield from menu(shown, (13, 10, 19, 14), ["USE", "TOSS"], top=1)
            if chosen == 0 and (yield from self.use(name, shown)):
                index = index if take(self.bag, name, 1) else 0

    def use(self, name, behind):
        """Whether it was used up."""
        item = self.facts.item_named[name]
        if item.teaches and not (yield from ask(behind, "Pass it on?")):
            return False
        slot, behind = yield from self.party_list(suitability=bool(item.teaches))
        if slot is None:
            return False
        member = self.party[slot]
        if not item.teaches:
            healed, member.hp = member.hp < 30, 30
            yield from say(behind, "Much better." if healed else "Nothing came of it.")
            return healed
        move, place = self.facts.moves[item.teaches].name, len(member.moves)
        if place == 4:
            if not (yield from ask(behind, f"Make room for {move}?")):
                return False
            place, _ = yield from menu(saying(behind, "Drop which?"), (4, 7, 19, 12), member.moves, top=1, step=1)
        if place is None:
            return False
        member.moves[place : place + 1] = [move]
        yield from say(behind, f"{member.name} learned {move}!")
        return True

    def till(self, canvas):
        return over(canvas).box(11, 0, 19, 2).put(12, 1, f"¥{self.money}".rjust(7))

    def shop(self):
        while True:
            counter = self.till(saying(Canvas(), "What will it be?"))
            chosen, behind = yield from menu(counter, (0, 0, 10, 6), ["BUY", "SELL", "QUIT"], top=1)
            if chosen == 0:
                yield from self.buy(behind)
            elif chosen == 1:
                yield from self.sell(behind) if self.bag else say(behind, "You carry nothing.")
            else:
                return (yield from say(behind, "Come again."))

    def buy(self, behind):
        prices = {name: self.facts.item_named[name].price for name in self.wares}
        while True:
            index, shown = yield from scrolling(self.till(behind), [(name, f"¥{p}") for name, p in prices.items()])
            if index is None:
                return
            name = self.wares[index]
            count = yield from how_many(shown, 99, prices[name])
            if not count or not (yield from ask(shown, "Is it a deal?")):
                continue
            if count * prices[name] > self.money or not give(self.bag, name, count):
                return (yield from say(shown, "That will not do."))
            self.money -= count * prices[name]
            yield from say(self.till(shown), "All yours.")

    def sell(self, behind):
        while True:
            index, shown = yield from scrolling(self.till(behind), self.listed(self.bag))
            if index is None:
                return
            name = list(self.bag)[index]
            price = self.facts.item_named[name].price // 2
            count = yield from how_many(shown, self.bag[name], price)
            if count and (yield from ask(shown, "Is it a deal?")):
                take(self.bag, name, count)
                self.money += count * price

    def pc(self):
        yield from say(Canvas(), "It hums.")
        while (chosen := (yield from menu(Canvas(), PC_BOX, ["BILL's PC", "KIM's PC", "LOG OFF"]))[0]) in (0, 1):
            yield from say(Canvas(), "Logged on.")
            yield from (self.pokemon_pc, self.item_pc)[chosen]()

    def item_pc(self):
        labels, chosen = ["WITHDRAW ITEM", "DEPOSIT ITEM", "TOSS ITEM", "LOG OFF"], 0
        while True:
            chosen, behind = yield from menu(saying(Canvas(), "What now?"), PC_BOX, labels, cursor=chosen)
            if chosen not in (0, 1):
                return
            source, target = (self.bag, self.stored) if chosen else (self.stored, self.bag)
            while source and (found := (yield from scrolling(behind, self.listed(source))))[0] is not None:
                name, shown = list(source)[found[0]], found[1]
                if count := (yield from how_many(saying(shown, "What number?"), source[name])):
                    if fits := give(target, name, count):
                        take(source, name, count)
                    yield from say(shown, "Moved." if fits else "No room.")

    def pokemon_pc(self):
        labels, chosen = ["WITHDRAW ꝐⱮ", "DEPOSIT ꝐⱮ", "RELEASE ꝐⱮ", "CHANGE BOX", "SEE YA!"], 0
        while True:
            numbered = saying(Canvas(), "Well?").box(9, 14, 19, 17).put(10, 16, f"BOX No.{self.open_box:2}")
            chosen, behind = yield from menu(numbered, (0, 0, 13, 11), labels, cursor=chosen)
            box = self.boxes.setdefault(self.open_box, [])
            if chosen == 0:
                yield from self.transfer(behind, box, self.party, box and len(self.party) < PARTY_SIZE, "WITHDRAW")
            elif chosen == 1:
                yield from self.transfer(behind, self.party, box, self.party[1:] and len(box) < BOX_SIZE, "DEPOSIT")
            elif chosen == 2:
                yield from self.transfer(behind, box, self.happened, box, None)
            elif chosen == 3:
                yield from self.change_box(behind)
            else:
                return

    def transfer(self, behind, source, target, allowed, verb):
        if not allowed:
            return (yield from say(behind, "That cannot be done."))
        index, shown = yield from scrolling(behind, [(member.name, f"Ⅼ{member.level}") for member in source])
        if index is None:
            return None
        if verb:
            agreed = (yield from menu(shown, (9, 10, 19, 17), [verb, "STATS", "CANCEL"]))[0] == 0
        else:
            agreed = yield from ask(shown, "Part for good?")
        if agreed:
            target.append(source.pop(index))
            yield from say(shown, "Moved.")
        return None

    def change_box(self, behind):
        if (yield from ask(behind, "This also saves.")):
            labels = [f"BOX{n:2}" + (PICTURE if self.boxes.get(n) else "") for n in range(1, 13)]
            backdrop = saying(behind, "Which one?")
            chosen, _ = yield from menu(backdrop, (11, 0, 19, 13), labels, top=1, step=1, cursor=self.open_box - 1)
            if chosen is not None:
                self.open_box, self.holds_another_save = chosen + 1, False

    def lift(self):
        if not self.floors:
            return (yield from say(Canvas(), "It wants a key."))
        index, _ = yield from scrolling(saying(Canvas(), "Going where?"), self.floors)
        if index is not None:
            self.happened.append(self.floors[index])
        return None


def give(items, name, count):
    if name not in items and len(items) >= BAG_KINDS:
        return False
    items[name] = items.get(name, 0) + count
    return True


def take(items, name, count):
    """Returns how many are left."""
    items[name] -= count
    return items[name] or items.pop(name)
