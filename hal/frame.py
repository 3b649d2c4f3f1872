"""One captured picture, kept as the device sent it so that a reader decodes only what it needs."""

from dataclasses import dataclass
from typing import Literal, cast

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Encoding = Literal["compressed", "yuyv", "bgr"]
WIDTH, HEIGHT = 160, 144


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """One captured picture in the device's own encoding, with its number and time of arrival."""

    data: Pixels  # compressed: the bytes of a JPEG or PNG. yuyv: height × width × 2. bgr: height × width × 3
    encoding: Encoding
    number: int = 0  # rises with each picture that the device delivers
    stamp: int = 0  # the clock's frame when it arrived

    def bgr(self) -> Pixels | None:
        """Decode the picture to BGR, or return None if it is too damaged."""
        if self.encoding == "compressed":
            return cast("Pixels | None", cv2.imdecode(self.data, cv2.IMREAD_COLOR))
        if self.encoding == "yuyv":
            return cast("Pixels", cv2.cvtColor(self.data, cv2.COLOR_YUV2BGR_YUY2))
        return self.data
