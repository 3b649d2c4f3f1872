"""Decodes the fields of a Pokémon's record that every generation stores alike."""

from pokemon.facts import GameFacts
from pokemon.observation import Move, Status

_SLEEP_TURNS = 0b111
_AILMENTS: dict[int, Status] = {0x08: "PSN", 0x10: "BRN", 0x20: "FRZ", 0x40: "PAR", _SLEEP_TURNS: "SLP"}
_PP_BITS, _MAX_PP_PER_UP = 6, 7


def decode_moves(move_ids: bytes, pps: bytes, facts: GameFacts) -> tuple[Move, ...]:
    """Return the moves in the filled slots. The top bits of each PP byte count its PP Ups."""
    moves = []
    for move_id, pp in zip(move_ids, pps, strict=True):
        if move := facts.moves.get(move_id):
            ups, left = divmod(pp, 1 << _PP_BITS)
            moves.append(Move(move.name, left, move.pp + ups * min(move.pp // 5, _MAX_PP_PER_UP), move.type))
    return tuple(moves)


def decode_status(ailments: int, hp: int) -> Status | None:
    return next((name for bits, name in _AILMENTS.items() if ailments & bits), None) if hp else "FNT"
