"""The tools of a game with no pack. Every tool that a module here declares is offered."""
