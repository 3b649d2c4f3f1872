"""Errors that are meant for a person or an agent to read, sorted by whose fault they are."""


class GbrigError(Exception):
    """Its text names the cause and the next step, and is shown with no traceback."""


class BadInput(GbrigError):
    """A file, setting or argument cannot be used."""


class DeviceError(GbrigError):
    """The pins or the capture device are missing, busy or failing."""


class StillRunning(DeviceError):
    """A game would not switch off, and its thread cannot be stopped."""
