"""A window that shows the game and takes no input.

It is a process of its own, because SDL wants a main thread, and because PyBoy's window has keys that load states.
"""

import contextlib
import ctypes
import subprocess
import sys
import threading
import warnings

from hal.frame import HEIGHT, WIDTH, Pixels
from hal.pad import JOIN_LIMIT_S

SCALE = 4
REFRESH_S = 1 / 60
PICTURE_BYTES = WIDTH * HEIGHT * 3


class Window:
    def __init__(self, picture: Pixels) -> None:
        self.picture = picture  # set it to show another
        self._closed = threading.Event()
        self._viewer = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
        )
        threading.Thread(target=self._feed, name="window", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._viewer.kill()
        self._viewer.wait(JOIN_LIMIT_S)

    def _feed(self) -> None:
        assert self._viewer.stdin
        with contextlib.suppress(OSError), self._viewer.stdin as pipe:  # closing the window does not end the game
            while not self._closed.wait(REFRESH_S):
                pipe.write(self.picture.tobytes())


def show_pictures_from_stdin() -> None:
    with warnings.catch_warnings(action="ignore"):  # it announces which SDL it found
        import sdl2

    anywhere = sdl2.SDL_WINDOWPOS_UNDEFINED
    sdl2.SDL_Init(sdl2.SDL_INIT_VIDEO)
    window = sdl2.SDL_CreateWindow(b"gbrig", anywhere, anywhere, WIDTH * SCALE, HEIGHT * SCALE, 0)
    if not window:
        sys.exit(f"No window can be opened ({sdl2.SDL_GetError().decode()}). The game runs on without one.")
    renderer = sdl2.SDL_CreateRenderer(window, -1, 0)
    texture = sdl2.SDL_CreateTexture(
        renderer, sdl2.SDL_PIXELFORMAT_BGR24, sdl2.SDL_TEXTUREACCESS_STREAMING, WIDTH, HEIGHT
    )
    event = sdl2.SDL_Event()
    while len(picture := sys.stdin.buffer.read(PICTURE_BYTES)) == PICTURE_BYTES:
        while sdl2.SDL_PollEvent(ctypes.byref(event)):
            if event.type == sdl2.SDL_QUIT:
                return
        sdl2.SDL_UpdateTexture(texture, None, picture, WIDTH * 3)
        sdl2.SDL_RenderCopy(renderer, texture, None, None)
        sdl2.SDL_RenderPresent(renderer)


if __name__ == "__main__":
    show_pictures_from_stdin()
