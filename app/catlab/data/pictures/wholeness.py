"""Whether a picture's file was cut short, for the formats whose decoders do not say."""

import io
import struct

from PIL import Image, TiffImagePlugin

MAX_ITEMS, MAX_EXTENTS = 2000, 32  # looked at in a HEIF's table of locations


def is_whole(picture: Image.Image, data: bytes) -> bool:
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
    if picture.format in ("HEIF", "AVIF"):
        return _boxes_are_whole(data)
    return picture.format != "GIF" or _gif_is_whole(data)


def _boxes_are_whole(data: bytes) -> bool:
    """libheif paints the tiles that a cut file lacks green."""
    at = 0
    while at + 16 <= len(data):
        size, kind, long_size = struct.unpack_from(">I4sQ", data, at)
        size = long_size if size == 1 else size
        if size < 8:  # the last box need not state its size
            return kind != b"mdat" or _items_end(data[:at]) <= len(data)
        at += size
        if at > len(data):
            return kind not in (b"meta", b"mdat", b"moov")  # phones append data of their own
    return b"mdat" in data[:at] or b"idat" in data[:at]


def _items_end(header: bytes) -> int:
    """Where the last tile ends, by the table of locations (`iloc`)."""
    table = io.BytesIO(header.partition(b"iloc")[2])

    def number(size: int) -> int:
        return int.from_bytes(table.read(size))

    version, end = number(4) >> 24, 0
    offset_size, length_size = divmod(number(1), 16)
    base_size, index_size = divmod(number(1), 16)
    id_size = 4 if version == 2 else 2
    for _ in range(min(number(id_size), MAX_ITEMS)):
        table.read(id_size + (4 if version else 2))
        base = number(base_size)
        for _ in range(min(number(2), MAX_EXTENTS)):
            table.read(index_size if version else 0)
            end = max(end, base + number(offset_size) + number(length_size))
    return end


def _gif_is_whole(data: bytes) -> bool:
    """Whether every block ends inside the file. Anything may follow the last one."""

    def palette(flags: int) -> int:
        return 3 * 2 ** (flags % 8 + 1) if flags & 0x80 else 0

    try:
        at = 13 + palette(data[10])
        while (kind := data[at : at + 1]) in (b"!", b","):  # an extension, a frame
            at += 2 if kind == b"!" else 11 + palette(data[at + 9])
            while data[at]:
                at += data[at] + 1
            at += 1
    except IndexError:
        return False
    return True
