"""Where each release's ROM keeps its tables. The public references are pret/pokegold and pret/pokecrystal."""

# File offsets in Gold, Silver and Crystal
_OFFSETS = {
    "MapGroupPointers": (0x0940ED, 0x0940ED, 0x094000),
    "Tilesets": (0x0156BE, 0x0156BE, 0x04D596),
    "CollisionPermissionTable": (0x0FB4BE, 0x0FB4BE, 0x04CE1F),
    "CutTreeBlockPointers": (0x00C89E, 0x00C89C, 0x00C862),
    "WhirlpoolBlockPointers": (0x00C8E0, 0x00C8DE, 0x00C8A4),
    "BaseData": (0x051B0B, 0x051B0B, 0x051424),
    "PokemonNames": (0x1B0B74, 0x1B0B74, 0x053384),
    "EvosAttacksPointers": (0x0427BD, 0x0427BD, 0x0425B1),
    "Moves": (0x041AFE, 0x041AFE, 0x041AFB),
    "MoveNames": (0x1B1574, 0x1B1574, 0x1C9F29),
    "ItemNames": (0x1B0000, 0x1B0000, 0x1C8000),
    "ItemAttributes": (0x0068A0, 0x006866, 0x0067C1),
    "TMHMMoves": (0x011A66, 0x011A66, 0x01167A),
    "TypeMatchups": (0x034D01, 0x034D01, 0x034BB1),
    "TypeNames": (0x0509AE, 0x0509AE, 0x05097B),
    "JohtoGrassWildMons": (0x02AB35, 0x02AB35, 0x02A5E9),
    "JohtoWaterWildMons": (0x02B669, 0x02B669, 0x02B11D),
    "KantoGrassWildMons": (0x02B7C0, 0x02B7C0, 0x02B274),
    "KantoWaterWildMons": (0x02BD43, 0x02BD43, 0x02B7F7),
    "FishGroups": (0x0929F7, 0x0929F7, 0x092488),
    "TimeFishGroups": (0x092BDE, 0x092BDE, 0x09266F),
}
GOLD, SILVER, CRYSTAL = ({label: offsets[game] for label, offsets in _OFFSETS.items()} for game in range(3))
