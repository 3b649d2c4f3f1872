"""Changes of screen that only one button causes. One that happens with that button up shows that it is stuck."""

from gen1.observation import ScreenName
from hal.buttons import Button

# The card of CONTINUE reads which buttons are held, where other screens wait for a new press.
BUTTON_SIGNS: dict[tuple[str | None, str | None], Button] = {(ScreenName.CONTINUE, ScreenName.MAIN_MENU): Button.B}
