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
    UNTOLD_GIFT = auto()  # something was given, and the words do not say what or how much
    SAVED = auto()
    NO_ROOM = auto()  # in the bag, for what was offered or found
    CHALLENGE = auto()  # who: the trainer
    DEFEATED = auto()  # who: the trainer, beaten by the player
    SPEAKER = auto()  # who: the name before a speech; what: the speech
