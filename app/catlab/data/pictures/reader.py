"""Any ordinary picture as the 64×64×3 bytes that the model sees, and at 224×224 for the encoder.

The rule: first frame, upright, the largest centred square, transparency on white, sRGB, Lanczos.
A square is enlarged to 224×224 bicubically. Neither size depends on whether the other is asked for.
"""

import io
import math
import re
import struct
import threading
import warnings
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, TiffImagePlugin

from catlab.core.examples import LARGE_SIDE, SIDE, Bytes, Picture
from catlab.data.pictures.colour import from_nclx, in_srgb, nclx
from catlab.data.pictures.wholeness import is_whole
from catlab.errors import InputError, TooLargeError

MAX_BYTES = 50_000_000
MAX_PIXELS = 250_000_000
MAX_SLOW_PIXELS = 16_000_000  # run-length BMP and unusual PPM, which Pillow decodes in Python
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF", "HEIF")

# Cheap shrinking stops at these sides and Lanczos does the rest; below them the result drifts.
DRAFT_SIDES = {SIDE: 160, LARGE_SIDE: 336}  # inside the JPEG decoder
ROUGH_SIDES = {SIDE: 256, LARGE_SIDE: 448}  # by averaging
MATRIX_SIDE = 200  # up to here `_shrunk` is the faster, and nothing was shrunk before it
SMALL_BYTES = 100_000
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

# JFIF's header, quantisation tables, and the height and width of a frame in three colours.
BARE_JPEG = re.compile(
    rb"\xff\xd8\xff\xe0\0\x10JFIF.{10}(?:\xff\xdb\0\x43.{65}|\xff\xdb\0\x84.{130})+"
    rb"\xff[\xc0\xc2]\0\x11\x08(.{4})\x03",
    re.DOTALL,
)
METADATA = re.compile(rb"\xff[\xe1\xe2]")  # the markers of EXIF, XMP and ICC
JPEG_END = b"\xff\xd9"
# Noise with every restart marker, so that a decoder in want of data takes it wherever it stopped.
JPEG_FILLER = b"".join(bytes([*range(40 + n, 250, 7), 0xFF, 0xD0 + n % 8]) for n in range(16))
DECODER_BYTES_A_PIXEL = 8

_one_giant_at_a_time = threading.Lock()
_filters_lock = threading.Lock()
_pillow_filter: list[object] = []


def read_picture(
    source: bytes | Path | BinaryIO, *, max_bytes: int = MAX_BYTES, max_pixels: int = MAX_PIXELS
) -> Bytes:
    """The (64, 64, 3) picture in a file, whose format is told by its content."""
    return _read(source, (SIDE,), max_bytes, max_pixels)[SIDE]


def read_both(
    source: bytes | Path | BinaryIO, *, max_bytes: int = MAX_BYTES, max_pixels: int = MAX_PIXELS
) -> Picture:
    """The picture in both sizes. One whose square is 64×64 or less has no large version."""
    squares = _read(source, (SIDE, LARGE_SIDE), max_bytes, max_pixels)
    return Picture(squares[SIDE], squares.get(LARGE_SIDE))


def _read(
    source: bytes | Path | BinaryIO, sides: tuple[int, ...], max_bytes: int, max_pixels: int
) -> dict[int, Bytes]:
    try:
        data = _read_bytes(source, max_bytes)
        if thumbnail := _bare_thumbnail(data, max_pixels):
            return {side: _resized(thumbnail, side, thumbnail.width) for side in sides}
        if not looks_like_picture(data[:16]):
            raise InputError(
                "This is not a picture. Use JPEG, PNG, HEIC, WebP, AVIF, GIF, BMP or TIFF."
            )
        return _decode(data, sides, max_pixels)
    except MemoryError:
        raise TooLargeError("There is not enough memory to open this picture.") from None


def _bare_thumbnail(data: bytes, max_pixels: int) -> Image.Image | None:
    """The square of a small JPEG with no metadata, as in most collections of small pictures.

    It gives the pixels that `_decode` would, whose checks take as long as decoding such a file.
    """
    header = BARE_JPEG.match(data)
    if not header or len(data) > SMALL_BYTES or METADATA.search(data):
        return None
    height, width = struct.unpack(">HH", header[1])
    side = min(width, height)
    if not SIDE < side < 2 * DRAFT_SIDES[SIDE] or width * height > min(max_pixels, BAND_PIXELS):
        return None
    try:
        picture = Image.frombytes("RGB", (width, height), data, "jpeg", "RGB", "")
    except ValueError:
        return None
    x, y = (width - side) // 2, (height - side) // 2
    return picture.crop((x, y, x + side, y + side))


def _resized(
    square: Image.Image,
    side: int,
    source_side: int,
    box: tuple[float, float, float, float] | None = None,
) -> Bytes:
    if side == SIDE < source_side <= MATRIX_SIDE:
        return _shrunk(np.asarray(square))
    enlarged = side == LARGE_SIDE and source_side < side
    method = Image.Resampling.BICUBIC if enlarged else Image.Resampling.LANCZOS
    return np.array(square.resize((side, side), method, box))


def _shrunk(square: Bytes) -> Bytes:
    """Lanczos to 64×64 as two matrix products, which for a small square outrun Pillow's loops."""
    weights, values = _lanczos_weights(len(square)), square.astype(np.float32)
    for _ in range(2):  # each shrinks the first axis, and puts it last
        values = values.reshape(len(square), -1).T @ weights
        np.rint(values.clip(0, 255, out=values), out=values)
    return np.dstack(list(values.astype(np.uint8).reshape(3, SIDE, SIDE)))


@cache
def _lanczos_weights(side: int) -> NDArray[np.float32]:
    """(side, 64), rounded so that float32 sums them exactly, in whatever order BLAS likes."""
    identity = Image.fromarray(np.eye(side, dtype=np.float32))
    weights = np.asarray(identity.resize((SIDE, side), Image.Resampling.LANCZOS))
    rounded: NDArray[np.float32] = np.rint(weights * 2**14) / 2**14
    return rounded


def _decode(data: bytes, sides: tuple[int, ...], max_pixels: int) -> dict[int, Bytes]:
    _hush_pillow()
    pixels = 0
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as picture:
            if any(tile.codec_name in Image.DECODERS for tile in picture.tile):
                max_pixels = min(max_pixels, MAX_SLOW_PIXELS)
            if picture.width * picture.height > max_pixels:
                raise Image.DecompressionBombError
            if not is_whole(picture, data):
                raise EOFError
            pixels = picture.width * picture.height
            with _one_giant_at_a_time if pixels > GIANT_PIXELS else nullcontext():
                try:
                    return _squares(picture, data, sides)
                except OSError:
                    if not _lacks_only_its_end(picture, data):
                        raise
                finally:
                    picture.close()  # a kept error must not keep the pixels
                data = _jpeg_body(data) + JPEG_END
                with Image.open(io.BytesIO(data)) as mended:
                    return _squares(mended, data, sides)
    except Image.DecompressionBombError:
        raise TooLargeError(
            "The picture has more than {limit} megapixels.", limit=f"{max_pixels / 1e6:g}"
        ) from None
    except MemoryError:
        raise
    except Exception as error:  # decoders report damage with a dozen unrelated classes
        # They use the same ones for a failed allocation, so see whether there was room.
        np.empty(DECODER_BYTES_A_PIXEL * (pixels or _webp_pixels(data)), np.uint8)
        if re.search("out of memory|bad_alloc|memory allocation", str(error), re.IGNORECASE):
            raise MemoryError from error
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
                # Making room for the whole limit would take longer than reading a small file.
                data = file.read(min(SMALL_BYTES, max_bytes + 1))
                if len(data) == SMALL_BYTES:
                    data += file.read(max_bytes + 1 - SMALL_BYTES)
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


def _jpeg_body(data: bytes) -> bytes:
    """Without padding or half an end marker. The first zero may be the picture's own."""
    return data[: len(data.rstrip(b"\0")) + 1].removesuffix(b"\xff")


def _lacks_only_its_end(picture: Image.Image, data: bytes) -> bool:
    """Some phones omit a JPEG's end marker. If no pixel is missing, what follows cannot matter."""
    if picture.format not in ("JPEG", "MPO") or picture.info.get("progressive"):
        return False

    def followed_by(filler: bytes) -> bytes:
        with Image.open(io.BytesIO(_jpeg_body(data) + filler + JPEG_END)) as attempt:
            attempt.draft(None, (DRAFT_SIDES[SIDE],) * 2)
            return attempt.tobytes()

    return followed_by(b"") == followed_by(JPEG_FILLER)


def _webp_pixels(data: bytes) -> int:
    """Pillow allocates a WebP's canvas before it tells the size. 0 for a cut or other file."""
    if data[8:12] != b"WEBP" or int.from_bytes(data[4:8], "little") + 8 > len(data):
        return 0
    # Where the width starts, the bits in it, the bits from it to the height.
    layouts = {b"VP8 ": (26, 14, 16), b"VP8L": (21, 14, 14), b"VP8X": (24, 14, 24)}
    at, bits, step = layouts.get(data[12:16], (0, 0, 0))
    sides = int.from_bytes(data[at : at + 6], "little")
    return (sides % (1 << bits)) * ((sides >> step) % (1 << bits))


def _squares(picture: Image.Image, data: bytes, sides: tuple[int, ...]) -> dict[int, Bytes]:
    _fix_transparent_colour(picture)
    width, height = picture.size
    if min(width, height) <= SIDE:
        sides = (SIDE,)
    squares = {}
    draft = None
    if picture.format in ("JPEG", "MPO"):  # a HEIF's draft is a preview, in other colours
        draft = picture.draft(None, (DRAFT_SIDES[sides[0]],) * 2)
        if len(sides) > 1 and picture.width < width and min(picture.size) < DRAFT_SIDES[sides[1]]:
            # A JPEG of middling size: the draft that suits 64×64 is too coarse for 224×224.
            with Image.open(io.BytesIO(data)) as again:
                squares, sides = _squares(again, data, sides[1:]), sides[:1]
    picture.load()
    if draft is None:
        width, height = picture.size  # a TIFF turns itself upright as it loads
    scale_x, scale_y = (draft[1][2] / width, draft[1][3] / height) if draft else (1, 1)

    # Turning comes last, where it is free; an odd margin must still end up on the right side.
    turn, x_backwards, y_backwards = ORIENTATIONS.get(_orientation(picture), (None, False, False))
    whole = min(width, height)
    x, y = (width - whole + x_backwards) // 2, (height - whole + y_backwards) // 2
    box = (x * scale_x, y * scale_y, (x + whole) * scale_x, (y + whole) * scale_y)

    for side in sides:
        rough, inner = _rough_square(picture, box, ROUGH_SIDES[side])
        square = in_srgb(rough, profile := picture.info.get("icc_profile"))
        if not profile:
            square = from_nclx(square, *nclx(picture, data))
        pixels = _resized(square, side, whole, inner)
        squares[side] = (
            pixels if turn is None else np.array(Image.fromarray(pixels).transpose(turn))
        )
    return squares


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
    picture: Image.Image, box: tuple[float, float, float, float], least_side: int
) -> tuple[Image.Image, tuple[float, float, float, float]]:
    """The box, opaque and shrunk by averaging, and where exactly it lies in the result.

    It goes band by band, so that a huge picture is never held twice.
    """
    left, top = int(box[0]), int(box[1])
    right, bottom = min(math.ceil(box[2]), picture.width), min(math.ceil(box[3]), picture.height)
    factor = max(1, (right - left) // least_side)
    if factor == 1 and picture.mode == "RGB" and not picture.has_transparency_data:  # most, quickly
        inner = (box[0] - left, box[1] - top, min(box[2], right) - left, min(box[3], bottom) - top)
        return picture.crop((left, top, right, bottom)), inner
    rows = factor * max(1, BAND_PIXELS // ((right - left) * factor))
    white = _white(picture)
    bands = [
        _opaque(picture, (left, y, right, min(y + rows, bottom)), white).reduce(factor)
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


def _white(picture: Image.Image) -> int:
    """The value of white in deep grey. 32-bit files state none, so the nearest usual one."""
    if not picture.mode.startswith(("I", "F")):
        return 255
    bits = getattr(picture, "tag_v2", {}).get(TiffImagePlugin.BITSPERSAMPLE, (16,))[0]
    if picture.mode != "F" and bits < 32:
        return int(2**bits - 1)
    sample = np.asarray(picture.resize((ROUGH_SIDES[SIDE],) * 2, Image.Resampling.NEAREST))
    brightest = np.nan_to_num(sample, posinf=0).max()
    return next((white for white in (1, 255, 65_535) if brightest <= 2 * white), 2**31 - 1)


def _opaque(picture: Image.Image, box: tuple[int, int, int, int], white: int) -> Image.Image:
    """A part of the picture on white, in 8-bit grey, RGB or CMYK, as its ICC profile expects."""
    part = picture.crop(box)
    if part.mode.startswith(("I", "F")):
        values = np.asarray(part)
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
