"""What each of Generation II's sprites looks like. Each entry is the name that is shown, then aliases after slashes."""

_PEOPLE = """
boy, boy, Game Boy kid/boy, rival/Silver, Oak/Prof. Oak, Red, Blue, Bill, elder/old man, Janine, Kurt, Mom/Mum/mother,
Blaine, Red's mother/woman, Daisy, Elm/Prof. Elm/professor, Will, Falkner, Whitney, Bugsy, Morty, Chuck, Jasmine, Pryce,
Clair, Brock, Karen, Bruno, Misty, Lance, Lt. Surge, Erika, Koga, Sabrina, young man/man, young woman/woman,
bug catcher/boy, little girl, youngster/boy, girl/lass, woman/teacher, woman/beauty, young man/man, young man/man, man,
woman, old man, old woman/granny, swimmer, swimmer, Snorlax, Pokémon, Rocket/Team Rocket grunt,
Rocket/Team Rocket grunt, nurse/Nurse Joy, receptionist, clerk/shopkeeper/cashier, man/fisher, man/fishing guru,
scientist, Kimono Girl, sage/monk, man, gentleman/man, black belt/man, receptionist, officer/guard/policeman, boy,
Slowpoke/Pokémon, captain, Lapras, gym guide, sailor, biker, man/pharmacist, Pokémon, Pokémon, Pokémon/bird, Pokémon,
Onix, console, odd tree/Sudowoodo, Pokémon, ball, book, letter, console, receptionist, rock, boulder, console, console,
fruit tree/berry tree/apricorn tree, trophy, trophy, girl, girl, Kurt, Suicune, Entei, Raikou, youngster/boy
"""
_ICONS = range(0x80, 0xE2)  # Pokémon that are drawn with their pictures from the party's menu
# From 0xF0 on, a script chooses the picture.
_CHANGING = ("console", "doll", "doll", "doll", "girl", "swimmer", "Rocket/Team Rocket grunt", *["Janine"] * 4,
             "Copycat", "girl")  # fmt: skip

LOOKS = {
    **dict(enumerate((look.strip() for look in _PEOPLE.split(",")), 1)),
    **dict.fromkeys(_ICONS, "Pokémon"),
    **dict(enumerate(_CHANGING, 0xF0)),
}
