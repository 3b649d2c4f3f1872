"""The `gbrig teach` command, which adds letters to a game profile's font."""

from pathlib import Path

import click

from gbrig.options import FILE, with_settings
from gbrig.settings import Settings


@click.command("teach")
@click.argument("profile")
@click.argument("picture", type=FILE)
@click.argument("text", required=False)
@click.option("--at", metavar="X,Y", help="The top left pixel of the first letter's cell, on the 160×144 screen.")
@with_settings("state_dir", "profile_folders")
def command(settings: Settings, profile: str, picture: Path, text: str | None, at: str | None) -> None:
    """Teach a game profile's font a line of TEXT that a screenshot shows.

    Then, or with no TEXT, print the screen as the font reads it, with pixel positions.
    """
    from autopilot.profiles.area import corner
    from autopilot.profiles.store import ProfileStore
    from common.errors import BadInput
    from pokemon.vision.pictures import PictureBatch
    from pokemon.vision.reader import ScreenReader

    profiles = ProfileStore(settings.game_profile_folders)
    chosen = profiles.profile(profile)
    font = profiles.font(chosen)
    screen = PictureBatch([picture], ScreenReader(state_dir=settings.state_dir)).examine(picture).screen
    if screen is None:
        raise BadInput(f"No Game Boy screen was found in {picture}. Use one from get_screenshot, or a busier scene.")
    if text is not None:
        font = font.taught(screen, text, corner(at))
        click.echo(f"Wrote {profiles.store(chosen, font)}, which knows: {''.join(font.glyphs)}")
    click.echo(font.chart(screen))
