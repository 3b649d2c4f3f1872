"""The practice cartridge. It keeps English Red's RAM layout, and its ROM has a directory of its own tables."""

from dataclasses import replace

from gen1.releases.record import Header, SaveFormat
from gen1.releases.red_blue import RED
from pokemon.release import Story

PRACTICE = replace(
    RED,
    game="practice",
    header=Header("WICKLIGHT"),
    banks=2,
    boxes=0,
    shows_trainer_id=False,
    rom={},
    save=SaveFormat(
        "the practice cartridge",
        "en",
        data=slice(0x2002, 0x292A),
        checksum=0x2001,
        name_bytes=11,
        trainer_id=0x2203,
        party=0x200D,
        play_time=0x28EB,
        has_rom_pointers=False,
    ),
    story=Story(duel_maps=("LAMP_ROOM",)),
    maps={},
    tilesets=("OVERWORLD", "HOUSE"),
    title_tiles={},
    scratch=(),
)

RELEASES = (PRACTICE,)
