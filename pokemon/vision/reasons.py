"""Messages that tell the user why a picture could not be read, and what to do about it.

The thresholds were chosen by trial.
"""

from calibration.lattice import MIN_VISIBLE
from calibration.profile import Geometry
from calibration.screen import Screen
from calibration.shading import uncertain_fraction
from hal.frame import HEIGHT, WIDTH
from pokemon.vision.classify import Classification
from pokemon.vision.reader import ScreenReader

NO_LATTICE = (
    "No Game Boy picture was found: nothing in it repeats as enlarged pixels do. It must be upright and flat, at its "
    "own size or enlarged at least 1.3 times, and not redrawn by a filter such as xBR."
)
NO_EDGES = (
    "The game's tiles were found, but not the edges of its screen, and no text box or player shows where they are. "
    "Show the whole screen, on a surround of another colour."
)
BROKEN_BOX = "A box is partly covered or cut off, so a menu cannot be told from a speech. Show the whole screen."
BLURRED = 0.005  # the share of unsure pixels that a clear capture stays under
_MOSTLY_KNOWN = 0.4


def too_small(width: int, height: int) -> str:
    """Return the message for a picture that is too small to hold a screen."""
    return f"At {width}×{height} it is too small to hold {MIN_VISIBLE:.0%} of each side of a {WIDTH}×{HEIGHT} screen."


def of_screen(screen: Screen, geometry: Geometry | None, reader: ScreenReader) -> str:
    """Explain why a recovered screen could not be read: a broken box, blur, another game or an unknown layout."""
    classification, unsure = Classification(screen, reader.library, strays=False), uncertain_fraction(screen)
    known = classification.known_share
    if classification.writing and unsure <= BLURRED:
        return BROKEN_BOX
    if unsure > BLURRED:
        scale = f" at a scale of {min(geometry.scale_x, geometry.scale_y):.1f}" if geometry else ""
        return (
            f"The picture is too blurred or noisy{scale}: {unsure:.1%} of its pixels lie between two shades, and "
            f"{known:.0%} of its tiles are known. Use a scale of 3 or more, with no smoothing and less compression."
        )
    if known < _MOSTLY_KNOWN:
        return (
            f"The picture is clear, but only {known:.0%} of its tiles are in a game pack. "
            "It is of another game, or of a screen that is mostly a drawing."
        )
    return f"{known:.0%} of the tiles are known, but they make no map, text box or menu that vision knows."
