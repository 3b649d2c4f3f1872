"""What a player knows of Kanto and no table in the ROM says: who is who, and what opens what."""
