import io
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from catlab.data.pictures import reader
from catlab.data.pictures.reader import read_picture
from catlab.errors import CatlabError, InputError, TooLargeError

pillow_heif.register_heif_opener()


def noise(width, height, seed=0):
    values = np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)
    return Image.fromarray(values)


def encoded(picture, kind="PNG", **options):
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


def png(width, height, depth, colour_type, rows=b"", **chunks):
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}
    bodies = [name.encode() + body for name, body in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        for body in bodies
    )


def distance(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


ANIMATED = {"save_all": True, "append_images": [noise(48, 40, seed) for seed in (1, 2, 3)]}
SAMPLES = {
    **{kind: encoded(noise(48, 40), kind) for kind in reader.FORMATS},
    **{
        f"{kind} frames": encoded(noise(48, 40), kind, **ANIMATED)
        for kind in ("GIF", "PNG", "WEBP")
    },
    "progressive": encoded(noise(48, 40), "JPEG", progressive=True),
    "LZW": encoded(noise(48, 40), "TIFF", compression="tiff_lzw"),
}


def test_shared_pictures_follow_the_rule_also_in_threads(shared_data):
    paths = sorted((shared_data / "pictures").iterdir())
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(read_picture, paths))
    assert len(results) == 52
    for path, result in zip(paths, results, strict=True):
        with Image.open(shared_data / "pictures-expected" / f"{path.name}.png") as expected:
            assert distance(result, expected.convert("RGB")) < 2, path.name


def test_a_ready_picture_comes_back_exactly_from_any_source(tmp_path):
    data = encoded(noise(64, 64))
    (tmp_path / "wrong.jpg").write_bytes(data)
    for source in (data, io.BytesIO(data), tmp_path / "wrong.jpg"):
        result = read_picture(source)
        assert result.dtype == np.uint8
        assert np.array_equal(result, noise(64, 64))


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("size", [(67, 64), (64, 67)])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_square_is_cut_from_the_upright_picture(kind, size, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(noise(*size), exif=exif))))
    x, y = (upright.width - 64) // 2, (upright.height - 64) // 2
    result = read_picture(encoded(noise(*size), kind, exif=exif))
    assert np.array_equal(result, upright.crop((x, y, x + 64, y + 64)))


@pytest.mark.parametrize("size", [(500, 375), (333, 501), (1283, 1601), (1, 300)])
def test_fast_shrinking_agrees_with_plain_lanczos(size):
    data = encoded(noise(90, 90).resize(size, Image.Resampling.NEAREST), "JPEG")
    side = min(size)
    x, y = (size[0] - side) // 2, (size[1] - side) // 2
    square = Image.open(io.BytesIO(data)).crop((x, y, x + side, y + side))
    assert distance(read_picture(data), square.resize((64, 64), Image.Resampling.LANCZOS)) < 3


def test_bands_leave_no_seams(monkeypatch):
    data = encoded(noise(800, 781))
    whole = read_picture(data)
    monkeypatch.setattr(reader, "BAND_PIXELS", 50_000)
    assert np.array_equal(read_picture(data), whole)


@pytest.mark.parametrize(
    ("data", "grey"),
    [
        (png(1, 1, 16, 0, b"\0\x80\x00"), 128),
        (png(1, 1, 16, 0, b"\0\x80\x00", tRNS=b"\x80\x00"), 255),
        (png(1, 1, 4, 0, b"\0\x50", tRNS=b"\0\x05"), 255),
        (png(1, 1, 4, 0, b"\0\x50", tRNS=b"\0\x06"), 85),
        (png(1, 1, 16, 2, b"\0" + b"\x12\x34" * 3, tRNS=b"\x12\x34" * 3), 255),
        (png(1, 1, 8, 6, b"\0\0\0\0\x80"), 127),
        (encoded(Image.new("F", (3, 3), 0.2), "TIFF"), 51),
        (encoded(Image.new("F", (3, 3), 51), "TIFF"), 51),
        (encoded(Image.new("F", (3, 3), 51 * 257), "TIFF"), 51),
        (encoded(Image.new("I", (3, 3), 51), "TIFF"), 51),
        (encoded(Image.new("L", (3, 3), 9), icc_profile=b"broken", exif=b"Exif\0\0junk"), 9),
        (encoded(Image.new("L", (8, 8), 9), "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\x09\0"), 9),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_depth_transparency_and_broken_metadata(data, grey):
    assert set(read_picture(data).ravel()) == {grey}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_cut_file_is_refused_quietly(kind, capfd):
    data = SAMPLES[kind]
    assert read_picture(data).shape == (64, 64, 3)
    for share in (0.05, 0.5, 0.9):
        with pytest.raises(InputError, match="cut short"):
            read_picture(data[: int(len(data) * share)])
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "data", [b"hello", b"<svg/>", b"%PDF-1.7", encoded(noise(8, 8), "EPS")], ids=range(4)
)
def test_other_files_are_not_pictures(data):
    with pytest.raises(InputError, match="not a picture"):
        read_picture(data)


def test_empty_missing_and_folder(tmp_path):
    for source, cause in [(b"", "empty"), (tmp_path / "no.png", "no such"), (tmp_path, "folder")]:
        with pytest.raises(InputError, match=cause):
            read_picture(source)


def test_limits_from_both_sides():
    data = encoded(noise(20, 10))
    read_picture(data, max_bytes=len(data), max_pixels=200)
    with pytest.raises(TooLargeError, match="MB"):
        read_picture(io.BytesIO(data), max_bytes=len(data) - 1)
    with pytest.raises(TooLargeError, match="megapixels"):
        read_picture(data, max_pixels=199)


@pytest.mark.parametrize("side", [15_812, 100_000])
def test_a_huge_claim_is_refused_from_the_header(side):
    with pytest.raises(TooLargeError, match="250 megapixels"):
        read_picture(png(side, side, 8, 2))


def test_a_run_length_bmp_has_a_lower_limit():
    data = bytearray(encoded(Image.new("P", (4, 4)), "BMP"))
    data[18:26], data[30] = struct.pack("<ii", 5000, 5000), 1
    with pytest.raises(TooLargeError, match="16 megapixels"):
        read_picture(bytes(data))


@pytest.mark.parametrize("kind", SAMPLES)
@given(changes=st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), min_size=1))
def test_damage_gives_a_picture_or_a_refusal(kind, changes):
    data = bytearray(SAMPLES[kind])
    for at, value in changes:
        data[at] = value
    try:
        result = read_picture(bytes(data), max_pixels=10**6)
    except CatlabError:
        return
    assert result.shape == (64, 64, 3)


@pytest.mark.parametrize("states_its_size", [True, False])
def test_a_cut_heic_of_tiles_is_refused(states_its_size):
    data = encoded(noise(256, 256), "HEIF", tile_size=64)
    assert Image.open(io.BytesIO(data)).info["tiling"]
    if not states_its_size:
        whole, at = read_picture(data), data.index(b"mdat")
        data = data[: at - 4] + bytes(4) + data[at:]
        assert np.array_equal(read_picture(data), whole)
    for length in (len(data) // 3, len(data) - 100, data.index(b"mdat") + 6):
        with pytest.raises(InputError, match="cut short"):
            read_picture(data[:length])


def test_cut_phone_photos_are_refused(shared_data):
    paths = [*shared_data.glob("pictures/*.hei?"), *shared_data.glob("pictures/*.avif")]
    assert len(paths) == 7
    for data in (path.read_bytes() for path in paths):
        with pytest.raises(InputError, match="cut short"):
            read_picture(data[: min(300_000, len(data) - 50)])


@pytest.mark.parametrize("kind", SAMPLES)
def test_what_follows_a_picture_changes_nothing(kind):
    for padding in (b"\0" * 4000, b"\xff" * 300, b"saved by a phone " * 50):
        assert np.array_equal(read_picture(SAMPLES[kind] + padding), read_picture(SAMPLES[kind]))


@pytest.mark.parametrize("options", [{}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_but_no_pixels(options):
    data = encoded(noise(8, 8).resize((640, 640)), "JPEG", **options)
    for lost in (1, 2):
        assert np.array_equal(read_picture(data[:-lost]), read_picture(data))
    cuts = [data[:length] for length in range(700, len(data) - 30, 499)]
    cuts.append(cuts[-2].ljust(len(data), b"\0"))
    if options:
        cuts += [data[: data.rindex(b"\xff\xd3") + kept] for kept in (0, 1, 2)]
    for cut in cuts:
        with pytest.raises(InputError, match="cut short"):
            read_picture(cut)


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "srgb"),
    [
        (1, 13, (200, 100, 50), (200, 100, 50)),
        (12, 13, (200, 100, 50), (215, 93, 31)),
        (1, 8, (55, 55, 55), (128, 128, 128)),
        # BT.2408: an 18% grey card is at 38% of both HDR signals, and 26 of white's 203 nits.
        (9, 16, (97, 97, 97), (100, 100, 100)),
        (9, 18, (97, 97, 97), (100, 100, 100)),
    ],
)
def test_colours_named_by_number(kind, primaries, transfer, stored, srgb):
    data = bytearray(encoded(Image.new("RGB", (64, 64), stored), kind, quality=100))
    struct.pack_into(">HH", data, data.index(b"colrnclx") + 8, primaries, transfer)
    assert read_picture(bytes(data))[32, 32].tolist() == pytest.approx(srgb, abs=3)


SHORT_OF_MEMORY = """
import pathlib, resource, sys, psutil
from catlab.data.pictures.reader import looks_like_picture, read_picture
data = pathlib.Path(sys.argv[1]).read_bytes()
looks_like_picture(data[:16])
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 20_000_000, -1))
read_picture(data)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="limiting memory needs Linux")
@pytest.mark.parametrize(
    ("kind", "options"),
    [("JPEG", {"progressive": True}), ("WEBP", {"method": 0}), ("AVIF", {"speed": 10})],
)
def test_lack_of_memory_is_not_called_damage(tmp_path, kind, options):
    Image.new("RGB", (4000, 3000), "teal").save(path := tmp_path / "big", kind, **options)
    command = [sys.executable, "-c", SHORT_OF_MEMORY, path]
    errors = subprocess.run(command, capture_output=True, text=True).stderr
    assert errors.endswith("There is not enough memory to open this picture.\n")
