"""A photo from a phone, made fit for a page."""

import warnings

import cv2
import numpy as np
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.io import MemoryFile

PHOTO_PX = 1200
MOST_PIXELS = 65_000_000

warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


def printable_photo(original: bytes) -> bytes | None:
    """Upright and small, as a JPEG. None if it is damaged, or too large to open safely."""
    try:  # OpenCV cannot tell a picture's size without decoding it.
        with MemoryFile(original) as file, file.open(driver=["JPEG", "PNG", "WEBP"]) as header:
            if header.width * header.height > MOST_PIXELS:
                return None
    except RasterioError:
        return None
    bgr = cv2.imdecode(np.frombuffer(original, np.uint8), cv2.IMREAD_COLOR)
    if bgr is None:
        return None
    scale = min(1, PHOTO_PX / max(bgr.shape[:2]))
    size = [max(1, round(side * scale)) for side in bgr.shape[1::-1]]
    small = cv2.resize(bgr, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
