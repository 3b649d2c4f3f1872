"""Where a step can set off a scene, which may look like the bare map for seconds before anything is said."""

from gen1.story.cast import figures
from pokemon.facts import GameFacts, Square

REACH_SQUARES = 7  # between a scene's square and whoever comes on in it. A trainer sees less far

# Scenes that no trainer or checkpoint gives away.
_MAPS = (
    "OAKS_LAB", "VIRIDIAN_MART", "MUSEUM_1F", "SAFARI_ZONE_GATE", "POKEMON_TOWER_5F", "POKEMON_TOWER_6F",
    "VERMILION_DOCK", "LANCES_ROOM", "CHAMPIONS_ROOM", "HALL_OF_FAME", "MR_FUJIS_HOUSE",
)  # fmt: skip
_CALLERS = ("rival", "Oak", "Jessie", "James")


def may_start_scene(facts: GameFacts, map_id: int, square: Square) -> bool:
    def near(other: Square) -> bool:
        return max(abs(other[0] - square[0]), abs(other[1] - square[1])) <= REACH_SQUARES

    game_map = facts.maps[map_id]
    if game_map.name in _MAPS or any(square in checkpoint.squares for checkpoint in game_map.checkpoints):
        return True
    return any(
        near(each.square) and (each.name in _CALLERS or (each.sprite is not None and each.sprite.kind == "trainer"))
        for each in figures(facts, map_id)
    )
