"""A SNES pad on a Raspberry Pi Pico, in MicroPython. Copy it to the Pico as main.py. Wiring: docs/hardware.md.

Both jobs run in PIO, so neither Python's pauses nor its end can hold a button down.
"""
# ruff: noqa: F821  (asm_pio supplies the names of PIO's instructions)

import rp2
from machine import Pin

# answer_console reads these ten as one word, so their order is fixed.
CLOCK, ALIVE = 0, 1  # ALIVE passes between the two programs: wire nothing to it
BUTTONS = {"b": 2, "select": 3, "start": 4, "up": 5, "down": 6, "left": 7, "right": 8, "a": 9}
HEARTBEAT, LATCH, DATA = 10, 11, 12

HEARTBEAT_LIMIT_MS = 1000
WATCH_HZ = 1_000_000
CYCLES_PER_COUNT = 2


@rp2.asm_pio(out_init=rp2.PIO.OUT_HIGH, in_shiftdir=rp2.PIO.SHIFT_RIGHT, out_shiftdir=rp2.PIO.SHIFT_RIGHT)
def answer_console():
    """Send the buttons to the console as two CD4021 shift registers would. Low is pressed.

    It reloads while the latch is high, and shifts on the clock's rise.
    """
    label("load")
    mov(osr, pins)
    out(null, 1)
    out(y, 1)
    jmp(y_dec, "alive")
    mov(osr, null)  # no heartbeat, so no buttons
    label("alive")
    in_(osr, 1)  # B
    out(null, 1)
    in_(null, 1)  # Y
    in_(osr, 7)  # Select, Start, Up, Down, Left, Right, A
    in_(null, 7)  # X, L, R and the four id bits
    mov(y, invert(null))
    in_(y, 16)  # low after the sixteenth bit says "plugged in"
    mov(osr, invert(isr))

    wrap_target()
    out(pins, 1)
    label("clock_high")  # polled, since wait() would miss a latch that cuts a read short
    jmp(pin, "load")
    mov(isr, null)
    in_(pins, 1)
    mov(y, isr)
    jmp(y_dec, "clock_high")
    label("clock_low")
    jmp(pin, "load")
    mov(isr, null)
    in_(pins, 1)
    mov(y, isr)
    jmp(not_y, "clock_low")
    wrap()


@rp2.asm_pio(set_init=rp2.PIO.OUT_LOW)
def watch_heartbeat():
    """Run a watchdog in PIO: keep the ALIVE pin high only while the heartbeat pin keeps toggling.

    The time-out is the count given through the FIFO.
    """
    pull(block)

    wrap_target()
    label("stopped")
    set(pins, 0)
    jmp(pin, "stopped_high")
    wait(1, pin, 0)
    jmp("rose")
    label("stopped_high")
    wait(0, pin, 0)

    label("fell")
    set(pins, 1)
    mov(x, osr)
    label("low")
    jmp(pin, "rose")
    jmp(x_dec, "low")
    jmp("stopped")

    label("rose")
    set(pins, 1)
    mov(x, osr)
    label("high")
    jmp(pin, "still_high")
    jmp("fell")
    label("still_high")
    jmp(x_dec, "high")
    wrap()


for number in BUTTONS.values():
    Pin(number, Pin.IN, Pin.PULL_DOWN)  # so that a Pi that is off or unplugged presses nothing
heartbeat = Pin(HEARTBEAT, Pin.IN, Pin.PULL_DOWN)

# State machines 4 and 0 are in different PIO blocks: the two programs would not fit in one.
watch = rp2.StateMachine(4, watch_heartbeat, freq=WATCH_HZ, in_base=heartbeat, jmp_pin=heartbeat, set_base=Pin(ALIVE))
watch.put(HEARTBEAT_LIMIT_MS * WATCH_HZ // 1000 // CYCLES_PER_COUNT)
watch.active(1)

pad = rp2.StateMachine(0, answer_console, in_base=Pin(CLOCK, Pin.IN), jmp_pin=Pin(LATCH, Pin.IN), out_base=Pin(DATA))
pad.active(1)
