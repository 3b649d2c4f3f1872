"""Times one colour decode of a 1080p JPEG on one thread, which is the unit for the play loop's costs."""

import time

import cv2

from hal.bench.rigs import RIGS, RigScaler
from hal.frame import Frame, Pixels

DECODES = 15


def decode_seconds(screen: Pixels) -> float:
    """Return the least CPU time, of several tries, to decode this 160×144 picture as a 1080p JPEG capture."""
    frame, times = Frame(RigScaler(RIGS["gbahd-1080p-mjpeg"]).capture(screen).ravel(), "compressed"), []
    bytes(30 << 20)  # once a large block is freed, glibc keeps its memory, and no decode pays for page faults
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    for _ in range(DECODES):
        began = time.thread_time()
        frame.bgr()
        times.append(time.thread_time() - began)
    cv2.setNumThreads(threads)
    return min(times)
