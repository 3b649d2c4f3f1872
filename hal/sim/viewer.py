"""The window's own process: shows the BGR pictures that come on stdin."""

import ctypes
import sys
import warnings

from hal.frame import HEIGHT, WIDTH

SCALE = 4
PICTURE_BYTES = WIDTH * HEIGHT * 3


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
