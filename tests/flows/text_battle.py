"""A battle for the text console. Every blow does the same damage, and `happened` lists each turn that was spent."""

from dataclasses import dataclass

from tests.flows.text_console import DOWN, UP, A, B, ask, menu, over, say, saying, scrolling
from tests.flows.text_game import TextGame, take
from tests.screens.conftest import Canvas

FIGHT, PARTY, ITEM, RUN = range(4)


@dataclass
class TextBattle(TextGame):
    blows_to_win: int = 9
    damage: int = 1
    disabled: str | None = None
    asleep: bool = False
    offered_move: str | None = None  # after the win
    out: int = 0

    @property
    def fighter(self):
        return self.party[self.out]

    def field(self):
        drawn = Canvas(fill=" ").panels(player=self.fighter.name, hp=self.fighter.hp, max_hp=30).says()
        return drawn.put(14, 8, " SLP" if self.asleep else f"Ⅼ{self.fighter.level}")

    def play(self):
        yield from say(self.field(), "Something stirs.")
        while (command := (yield from self.command())) != RUN:
            if (yield from (self.fight, self.switch, self.item)[command]()):
                if not self.blows_to_win:
                    yield from self.win()
                    break
                if not (yield from self.take_a_blow()):
                    break
        else:
            self.happened.append("ran")
        yield from super().play()

    def command(self):
        drawn, row, column = self.field().box(8, 12, 19, 17).put(10, 14, "FIGHT ꝐⱮ", "ITEM  RUN"), 0, 0
        while (button := (yield over(drawn).put(9 + 6 * column, 14 + 2 * row, "▶"))) != A:
            row, column = {"up": 0, "down": 1}.get(button, row), {"left": 0, "right": 1}.get(button, column)
        return 2 * row + column

    def fight(self):
        """Like `switch` and `item`, it returns whether the turn was spent."""
        member, cursor = self.fighter, 0
        if self.asleep:
            self.happened.append("slept")
            yield from say(self.field(), "It dozes on.")
            return True
        while True:
            move = member.moves[cursor]
            about = ("TYPE/", f" {self.facts.move_named[move].type}", f"    {self.pp(member, move)}")
            drawn = self.field().box(4, 12, 19, 17).put(6, 13, *member.moves, step=1).put(5, 13 + cursor, "▶")
            button = yield drawn.box(0, 8, 10, 12).put(
                1, 9, *(("", "barred") if move == self.disabled else about), step=1
            )
            if button == B:
                return False
            if button == A and move != self.disabled and member.pp.get(move) != 0:
                self.happened.append(move)
                self.blows_to_win -= 1
                yield from say(self.field(), f"{member.name} used {move}!")
                return True
            cursor = (cursor + (button == DOWN) - (button == UP)) % len(member.moves)

    def switch(self, *, forced=False):
        while (found := (yield from self.party_list()))[0] is not None or forced:
            slot, behind = found
            if slot is None:
                continue
            labels = ["SWITCH", "STATS", "CANCEL"]
            chosen = 0 if forced else (yield from menu(behind, (11, 11, 19, 17), labels, top=1))[0]
            if chosen == 1:
                yield from self.summary(self.party[slot])
            elif chosen == 0 and (slot == self.out or not self.party[slot].hp):
                yield from say(behind, "Not that one.")
            elif chosen == 0:
                self.out = slot
                self.happened.append(f"sent {slot + 1}")
                yield from say(self.field(), "In you go.")
                return True
        return False

    def item(self):
        index = 0
        while (index := (yield from scrolling(self.field(), self.listed(self.bag), index))[0]) is not None:
            name = list(self.bag)[index]
            if (yield from self.use(name, self.field())):
                take(self.bag, name, 1)
                self.happened.append(name)
                return True
        return False

    def take_a_blow(self):
        """Whether the battle goes on."""
        self.fighter.hp = max(0, self.fighter.hp - self.damage)
        yield from say(self.field(), "It hits back.")
        if self.fighter.hp:
            return True
        yield from say(self.field(), f"{self.fighter.name} fainted!")
        if not any(member.hp for member in self.party):
            yield from say(self.field(), "So KIM blacked out.")
            return False
        if (yield from menu(saying(self.field(), "Another?"), (13, 9, 19, 13), ["YES", "NO"], top=1))[0] == 0:
            return (yield from self.switch(forced=True))
        self.happened.append("ran")
        return False

    def win(self):
        member, move = self.fighter, self.offered_move
        yield from say(self.field(), "It slinks off.")
        while move:
            yield from say(self.field(), f"{member.name} is trying to learn {move}!")
            if (yield from ask(self.field(), "Make room?")):
                listed = saying(self.field(), "Drop which?")
                if (place := (yield from menu(listed, (4, 7, 19, 12), member.moves, top=1, step=1))[0]) is not None:
                    member.moves[place] = move
                    return (yield from say(self.field(), f"{member.name} learned {move}!"))
            if (yield from ask(self.field(), "Abandon it?")):
                break
        return None
