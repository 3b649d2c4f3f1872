"""Errors that are meant for a person or an agent to read, sorted by whose fault they are."""


class GbrigError(Exception):
    """The base of gbrig's errors. Its text names the cause and the next step, and is shown with no traceback."""


class BadInput(GbrigError):
    """A file, setting or argument cannot be used."""


class DeviceError(GbrigError):
    """The pins or the capture device are missing, busy or failing."""


class StillRunning(DeviceError):
    """Raised when a game does not shut down in time, and its thread cannot be stopped."""
