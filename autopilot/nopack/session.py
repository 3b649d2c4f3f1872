"""The session that the act tools of a game with no pack are handed."""

from autopilot.nopack.observation import NoPackObservation
from autopilot.nopack.state import NoPackState
from autopilot.nopack.timing import NoPackTiming
from autopilot.session import Link, Session


class NoPackSession(Session[NoPackObservation]):
    """The play loop for a game with no pack."""

    state: NoPackState

    def __init__(self, link: Link[NoPackObservation], state: NoPackState) -> None:
        super().__init__(link, state, NoPackTiming())
        state.motion.held, state.motion.lag_frames = lambda: link.pad.held, lambda: self.lag.frames
