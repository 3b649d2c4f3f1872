"""Keeps the server from ending a battle with a Pokémon that comes only once, unless the agent has named it."""

from autopilot.result import Stop
from pokemon.battle.field import FixedEncounter
from pokemon.labels import find_label
from pokemon.session import PokemonSession


def is_named(session: PokemonSession, name: str | None) -> bool:
    """Whether `name`, in English or as on screen, is exactly that of the enemy."""
    panel = session.adviser.field.their_panel
    return bool(name and panel and panel.name and find_label(name, [panel.name], session.facts) is not None)


def only_one_stop(session: PokemonSession, encounter: FixedEncounter, danger: str = "") -> Stop:
    """Make the Stop that hands this battle to the agent. `danger` says why a hunt cannot go on."""
    panel = session.adviser.field.their_panel
    name = (panel and panel.name) or "This Pokémon"
    endings = "it faints or you run" if encounter.survives_blackout else "it faints, you run or you lose"
    hunting = "" if danger else f'hunt(species="{name}", ball="any") or '
    return Stop(
        "interrupted",
        f"{name} comes only once: it is gone for good if {endings}. {danger}"
        f"Catch it with {hunting}single turns of battle. "
        f'To give it up, call battle("auto", name="{name}") or battle("run"). Repeating this call stops here again.',
        cause="only_one",
    )
