"""Assembles a release's facts from the tables in its ROM."""

from dataclasses import replace

from common.errors import BadInput
from gen1.releases.names import BADGES, FIELD_BADGES, TYPE_NAMES
from gen1.rom import tables
from gen1.rom.image import Rom
from gen1.rom.maps import read_world
from gen1.rom.wild import read_wild
from pokemon.facts import GameFacts
from pokemon.packs import load_facts


def read_kanto(rom: Rom) -> GameFacts:
    """Return all the facts of a Generation I game. Raise BadInput if the dump is damaged or altered."""
    if not rom.intact:
        raise BadInput(f"This dump of {rom.game} fails its own checksum. Clean the contacts and dump it again.")
    language = rom.record.language.code
    try:
        maps, tilesets = read_world(rom, language)
        facts = GameFacts(
            game=rom.game,
            language=language,
            maps=maps,
            tilesets=tilesets,
            species=tables.read_species(rom, language),
            moves=tables.read_moves(rom, language),
            items=tables.read_items(rom, language),
            types=TYPE_NAMES,
            type_labels=tables.read_type_labels(rom, language),
            type_chart=tables.read_type_chart(rom),
            badges=BADGES,
            field_badges=FIELD_BADGES,
            wild=read_wild(rom),
        )
    except (LookupError, ValueError) as error:
        raise BadInput(f"This {rom.game} has been altered, and its tables cannot be read. Use a plain dump.") from error
    return _with_keys(facts, facts if language == "en" else load_facts("red"))


def _with_keys(facts: GameFacts, english: GameFacts) -> GameFacts:
    """Give each species, move and item its English name as its `key`."""
    return replace(
        facts,
        species={number: replace(one, key=english.species[number].name) for number, one in facts.species.items()},
        moves={number: replace(move, key=english.moves[number].name) for number, move in facts.moves.items()},
        items={number: replace(item, key=english.items[number].name) for number, item in facts.items.items()},
    )
