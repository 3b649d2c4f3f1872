"""The messages that gbrig acts on. Each language gives the patterns by which it knows them."""

from enum import Enum, auto


class MessageKind(Enum):
    """A kind of game message that gbrig recognises.

    A pattern for one may name two groups: `who` the message is about, and `what` it says of them.
    """

    GREW = auto()  # what: the level
    LEARNED = auto()  # what: the move
    FORGOT = auto()  # what: the move
    EVOLVED = auto()  # what: the new species
    WON_MONEY = auto()  # what: the sum
    PP_CHANGED = auto()  # what: the move, if its maximum rose
    TOOK_VITAMIN = auto()
    FAINTED = auto()
    DAY_CARE = auto()  # a member was left there, or taken back
    OBTAINED = auto()  # what: an item or a species
    CAUGHT = auto()
    TRADED = auto()
    HEALED = auto()
    BLACKED_OUT = auto()
    USED_MOVE = auto()  # what: the move
    GIVE_UP_MOVE = auto()  # asks whether not to learn it
    WANTS_MOVE = auto()  # what: a move that it has no room for
    OUT_OF_REACH = auto()  # the first turn of Dig or Fly
    WOKE_ALL = auto()  # by the flute
    CURED_ALL = auto()  # of every ailment, by a move
    UNTOLD_GIFT = auto()  # something was given, and the words do not say what or how much
    POCKETED = auto()  # what: an item that is now in the bag. A game that says so may announce one that does not fit
    GOT_BADGE = auto()  # what: the badge. A game that says so may name one in a battle without giving it
    GOT_EGG = auto()
    PARTY_CHANGED = auto()  # in a way that the words do not tell in full
    SENT_HOME = auto()  # a quarter of the winnings
    GAVE_TO_HOLD = auto()  # what: the item
    TOOK_HELD = auto()  # what: the item, which goes into the bag
    LOST_HELD = auto()  # who: the holder, where it is named; what: the item that was eaten or stolen
    LOST_PP = auto()  # who: the Pokémon; what: the move, where it is named
    KNOWS_MOVE = auto()  # refuses a TM or HM
    MOVED_IN_PC = auto()  # a Pokémon was deposited or withdrawn
    HOLDS_MAIL = auto()  # refuses a deposit
    SOLD = auto()  # what: the sum
    CHARGING = auto()  # who: on the first turn of a move that takes two, where that turn costs the PP
    OTHER_NAME = auto()  # heads a keyboard for a name that is no Pokémon's
    OWN_SAVE = auto()  # asks whether to overwrite this playthrough's own save
    SAVED = auto()
    NO_ROOM = auto()  # in the bag, for what was offered or found
    CHALLENGE = auto()  # who: the trainer
    DEFEATED = auto()  # who: the trainer, beaten by the player
    CALLER = auto()  # who: the name in the box at the top of the screen during a phone call
    HANGING_UP = auto()
    HATCHED = auto()  # what: the species
    SWAP_CATCH = auto()  # asks whether to give up the last catch for this one, in a contest
    SPEAKER = auto()  # who: the name before a speech; what: the speech
