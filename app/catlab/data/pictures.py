"""Any ordinary picture as the 64×64×3 bytes that the model sees.

The rule: first frame, upright, the largest centred square, transparency on white, sRGB, Lanczos.
"""

import io
import math
import threading
import warnings
from contextlib import nullcontext
from functools import cache, lru_cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageCms, TiffImagePlugin

from catlab.core.examples import SIDE, Bytes
from catlab.errors import InputError, TooLargeError

MAX_BYTES = 50_000_000
MAX_PIXELS = 250_000_000
MAX_SLOW_PIXELS = 16_000_000  # run-length BMP and unusual PPM, which Pillow decodes in Python
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF", "HEIF")

# Cheap shrinking stops at these sides and Lanczos does the rest; below them the result drifts.
DRAFT_SIDE = 160  # inside the JPEG decoder
ROUGH_SIDE = 256  # by averaging
BAND_PIXELS = 4_000_000
GIANT_PIXELS = 30_000_000

# EXIF orientation: the turn that makes it upright, and whether the stored x and y run backwards.
ORIENTATIONS = {
    2: (Image.Transpose.FLIP_LEFT_RIGHT, True, False),
    3: (Image.Transpose.ROTATE_180, True, True),
    4: (Image.Transpose.FLIP_TOP_BOTTOM, False, True),
    5: (Image.Transpose.TRANSPOSE, False, False),
    6: (Image.Transpose.ROTATE_270, False, True),
    7: (Image.Transpose.TRANSVERSE, True, True),
    8: (Image.Transpose.ROTATE_90, True, False),
}

_one_giant_at_a_time = threading.Lock()
_filters_lock = threading.Lock()
_pillow_filter: list[object] = []


def read_picture(
    source: bytes | Path | BinaryIO, *, max_bytes: int = MAX_BYTES, max_pixels: int = MAX_PIXELS
) -> Bytes:
    """The (64, 64, 3) picture in a file, whose format is told by its content."""
    data = _read_bytes(source, max_bytes)
    if not looks_like_picture(data[:16]):
        raise InputError(
            "This is not a picture. Use JPEG, PNG, HEIC, WebP, AVIF, GIF, BMP or TIFF."
        )
    _hush_pillow()
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as picture:
            pixels = picture.width * picture.height
            if any(tile.codec_name in Image.DECODERS for tile in picture.tile):
                max_pixels = min(max_pixels, MAX_SLOW_PIXELS)
            if pixels > max_pixels:
                raise Image.DecompressionBombError
            if not _is_whole(picture, data):
                raise EOFError
            with _one_giant_at_a_time if pixels > GIANT_PIXELS else nullcontext():
                try:
                    return np.array(_small_square(picture))
                finally:
                    picture.close()  # a kept error must not keep the pixels
    except Image.DecompressionBombError:
        raise TooLargeError(
            "The picture has more than {limit} megapixels.", limit=f"{max_pixels / 1e6:g}"
        ) from None
    except MemoryError:
        raise TooLargeError("There is not enough memory to open this picture.") from None
    except Exception as error:  # decoders report damage with a dozen unrelated classes
        raise InputError("The picture is damaged or cut short.") from error


def looks_like_picture(head: bytes) -> bool:
    """Whether a file's first 16 bytes are those of a format that is read here."""
    _set_up_pillow()
    accepts = (Image.OPEN[name][1] for name in FORMATS)
    return any(accept and accept(head) for accept in accepts)


def _read_bytes(source: bytes | Path | BinaryIO, max_bytes: int) -> bytes:
    try:
        if isinstance(source, bytes):
            data = source
        else:
            with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
                data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError("There is no such file.") from None
    except IsADirectoryError:
        raise InputError("This is a folder, not a picture.") from None
    except OSError as error:
        raise InputError(
            "The file cannot be read: {cause}.", cause=error.strerror or str(error)
        ) from error
    if not data:
        raise InputError("The file is empty.")
    if len(data) > max_bytes:
        raise TooLargeError("The file is larger than {limit} MB.", limit=f"{max_bytes / 1e6:g}")
    return data


@cache
def _set_up_pillow() -> None:
    import pillow_heif

    Image.init()
    pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS


def _hush_pillow() -> None:
    """Pillow warns of odd metadata. `catch_warnings` is not thread-safe, so a filter stays on."""
    with _filters_lock:
        if not _pillow_filter or warnings.filters[:1] != _pillow_filter:
            warnings.filterwarnings("ignore", module=r"PIL\.")
            _pillow_filter[:] = warnings.filters[:1]


def _is_whole(picture: Image.Image, data: bytes) -> bool:
    """These decoders miss a lost end, or (libtiff) print their own complaint about it."""
    if isinstance(picture, TiffImagePlugin.TiffImageFile):
        tags = picture.tag_v2
        starts = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags.get(TiffImagePlugin.TILEOFFSETS)
        sizes = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(
            TiffImagePlugin.TILEBYTECOUNTS
        )
        return not (starts and sizes) or starts[-1] + sizes[-1] <= len(data)
    if picture.format == "PNG":
        return data.rfind(b"IEND", 0, -4) > 0
    return picture.format != "GIF" or b"\0;" in data[-256:]


def _small_square(picture: Image.Image) -> Image.Image:
    _fix_transparent_colour(picture)
    width, height = picture.size
    # A HEIF's draft is its embedded preview, whose colours differ from the photo's.
    draft = None if picture.format == "HEIF" else picture.draft(None, (DRAFT_SIDE, DRAFT_SIDE))
    picture.load()
    if draft is None:
        width, height = picture.size  # a TIFF turns itself upright as it loads
    scale_x, scale_y = (draft[1][2] / width, draft[1][3] / height) if draft else (1, 1)

    # Turning comes last, where it is free; an odd margin must still end up on the right side.
    turn, x_backwards, y_backwards = ORIENTATIONS.get(_orientation(picture), (None, False, False))
    side = min(width, height)
    x, y = (width - side + x_backwards) // 2, (height - side + y_backwards) // 2
    box = (x * scale_x, y * scale_y, (x + side) * scale_x, (y + side) * scale_y)

    rough, box = _rough_square(picture, box)
    small = _in_srgb(rough, picture.info.get("icc_profile"))
    small = small.resize((SIDE, SIDE), Image.Resampling.LANCZOS, box)
    return small if turn is None else small.transpose(turn)


def _orientation(picture: Image.Image) -> int:
    try:
        return int(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # viewers show a picture with broken EXIF as it is stored
        return 1


def _fix_transparent_colour(picture: Image.Image) -> None:
    """Pillow brings a PNG's pixels to 8 bits, but leaves its transparent colour as stored."""
    colour = picture.info.get("transparency")
    if picture.format != "PNG" or colour is None:
        return
    stored = getattr(picture, "tile")[0].args  # noqa: B009
    if stored == "RGB;16B":
        picture.info["transparency"] = tuple(value >> 8 for value in colour)
    elif stored in ("L;2", "L;4"):
        picture.info["transparency"] = colour * 255 // (2 ** int(stored[-1]) - 1)


def _rough_square(
    picture: Image.Image, box: tuple[float, float, float, float]
) -> tuple[Image.Image, tuple[float, float, float, float]]:
    """The box, opaque and shrunk by averaging, and where exactly it lies in the result.

    It goes band by band, so that a huge picture is never held twice.
    """
    left, top = int(box[0]), int(box[1])
    right, bottom = min(math.ceil(box[2]), picture.width), min(math.ceil(box[3]), picture.height)
    factor = max(1, (right - left) // ROUGH_SIDE)
    rows = factor * max(1, BAND_PIXELS // ((right - left) * factor))
    bands = [
        _opaque(picture, (left, y, right, min(y + rows, bottom))).reduce(factor)
        for y in range(top, bottom, rows)
    ]
    rough = bands[0]
    if len(bands) > 1:
        rough = Image.new(rough.mode, (rough.width, sum(band.height for band in bands)))
        for i, band in enumerate(bands):
            rough.paste(band, (0, i * rows // factor))
    return rough, (
        (box[0] - left) / factor,
        (box[1] - top) / factor,
        min((box[2] - left) / factor, rough.width),
        min((box[3] - top) / factor, rough.height),
    )


def _opaque(picture: Image.Image, box: tuple[int, int, int, int]) -> Image.Image:
    """A part of the picture on white, in 8-bit grey, RGB or CMYK, as its ICC profile expects."""
    part = picture.crop(box)
    if part.mode.startswith(("I", "F")):
        values = np.asarray(part)
        bits = getattr(picture, "tag_v2", {}).get(TiffImagePlugin.BITSPERSAMPLE, (16,))[0]
        white = 1 if part.mode == "F" else 2**bits - 1
        grey = np.rint(np.nan_to_num(values.clip(0, white) / white) * 255).astype(np.uint8)
        if "transparency" in part.info:
            grey[values == part.info["transparency"]] = 255
        return Image.fromarray(grey)
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(part.mode, "RGB")
    if part.has_transparency_data:
        layer = part.convert("RGBA")
        part = Image.new("RGB", part.size, "white")
        part.paste(layer, mask=layer)
    return part if part.mode == mode else part.convert(mode)


def _in_srgb(picture: Image.Image, profile: object) -> Image.Image:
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
