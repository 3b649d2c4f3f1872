"""Unpacks the games' compressed graphics."""

from pokemon.dump import END

_LITERAL, _FILL, _ALTERNATE, _ZEROS, _COPY, _MIRROR, _REVERSE, _LONG = range(8)
_MIRRORED = bytes(int(f"{value:08b}"[::-1], 2) for value in range(256))


def decompress(data: bytes, start: int = 0) -> bytes:
    """Unpack the stream at `start`. Each command is three bits, and is followed by a length of five bits or ten."""
    stream, out = iter(memoryview(data)[start:]), bytearray()
    while (head := next(stream)) != END:
        command, length = head >> 5, (head & 0x1F) + 1
        if command == _LONG:
            command, length = head >> 2 & 7, ((head & 3) << 8 | next(stream)) + 1
        if command == _ZEROS:
            out += bytes(length)
        elif command < _ZEROS:
            given = {_LITERAL: length, _FILL: 1, _ALTERNATE: 2}[command]
            out += (bytes(next(stream) for _ in range(given)) * length)[:length]
        else:
            first = next(stream)
            source = len(out) - 1 - (first & 0x7F) if first & 0x80 else first << 8 | next(stream)
            for step in range(length):  # one at a time, since a copy may run into what it writes
                value = out[source - step if command == _REVERSE else source + step]
                out.append(_MIRRORED[value] if command == _MIRROR else value)
    return bytes(out)
