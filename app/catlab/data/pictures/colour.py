"""A picture's colours as sRGB, by its ICC profile or by the numbers in a HEIF or AVIF."""

import io
import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

# The colours that a HEIF or AVIF names by number (H.273): x, y of red, green and blue.
SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
PRIMARIES = {
    5: ((0.64, 0.33), (0.29, 0.60), (0.15, 0.06)),  # PAL
    6: ((0.63, 0.34), (0.31, 0.595), (0.155, 0.07)),  # NTSC
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06)),  # Display P3
}
WHITE = (0.3127, 0.3290)
GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
PQ, HLG = 16, 18
HDR_WHITE_NITS = 203


def in_srgb(picture: Image.Image, profile: object) -> Image.Image:
    if isinstance(profile, bytes) and (transform := _transform_to_srgb(profile, picture.mode)):
        return transform.apply(picture)
    return picture if picture.mode == "RGB" else picture.convert("RGB")


@lru_cache(maxsize=8)
def _transform_to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):  # viewers ignore a broken or mismatched profile too
        return None


def nclx(picture: Image.Image, data: bytes) -> tuple[int, int]:
    """The numbers of a picture's primaries and transfer curve; zeros if it names none."""
    if stated := picture.info.get("nclx_profile"):
        return stated["color_primaries"], stated["transfer_characteristics"]
    # Pillow does not pass on an AVIF's.
    if picture.format == "AVIF" and (box := re.search(b"colrnclx(..)(..)", data[:8192], re.DOTALL)):
        return int.from_bytes(box[1]), int.from_bytes(box[2])
    return 0, 0


def from_nclx(picture: Image.Image, primaries: int, transfer: int) -> Image.Image:
    if primaries not in PRIMARIES and transfer not in (*GAMMAS, PQ, HLG):
        return picture
    to_srgb = np.linalg.solve(_to_xyz(SRGB), _to_xyz(PRIMARIES.get(primaries, SRGB)))
    light = (_light(np.asarray(picture) / 255, transfer) @ to_srgb.T).clip(0, 1)
    values = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray(np.rint(255 * values).astype(np.uint8))


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> NDArray[np.float64]:
    columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, WHITE)]).T
    return np.asarray(columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3]))


def _light(values: NDArray[np.float64], transfer: int) -> NDArray[np.float64]:
    """Linear light, with paper white at 1. Like browsers, it takes video's curves for sRGB's."""
    if transfer in GAMMAS:
        return values ** GAMMAS[transfer]
    if transfer == PQ:
        root = values ** (1 / 78.84375)
        ratio = (root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)
        return np.asarray(10_000 * ratio ** (1 / 0.1593017578125) / HDR_WHITE_NITS)
    if transfer == HLG:  # as on a display of 1000 nits
        bright = (np.exp((values - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(values <= 0.5, values**2 / 3, bright)
        luminance = scene @ np.array([[0.2627], [0.6780], [0.0593]])
        return np.asarray(1000 * scene * luminance**0.2 / HDR_WHITE_NITS)
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
