"""What the Pokémon generations share: following the player, travel, speech, menus, battles and their tools."""
