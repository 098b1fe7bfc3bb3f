"""What a file is. Its content decides; its name only says what it was meant to be."""

from enum import Enum, auto

from catlab.data.pictures.reader import looks_like_picture
from catlab.errors import InputError

H5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")

PICTURE_SUFFIXES = {"jpg", "jpeg", "jpe", "jfif", "png", "gif", "bmp", "tif", "tiff", "webp"}
PICTURE_SUFFIXES |= {"avif", "heic", "heif", "ppm", "pgm"}
H5_SUFFIXES = {"h5", "hdf5", "hdf"}
TABLE_SUFFIXES = {"csv", "tsv", "txt"}
WORKBOOK_SUFFIXES = {"xls", "xlsx", "ods", "numbers"}
# A name without a dot is its own suffix.
NOTE_SUFFIXES = {"md", "rst", "rtf", "doc", "docx", "odt", "readme", "license", "licence"}
NOTE_SUFFIXES |= {"json", "xml", "yaml", "yml", "ini", "log", "url"}
NOTE_SUFFIXES |= {"py", "ipynb", "npz", "aae", "xmp"}


class Kind(Enum):
    PICTURE = auto()
    H5 = auto()
    ZIP = auto()
    TABLE = auto()
    WORKBOOK = auto()
    NOTE = auto()  # a README, settings, code: nobody expects it in the dataset
    OTHER = auto()


def kind_of(suffix: str, head: bytes) -> Kind:
    if looks_like_picture(head):
        return Kind.PICTURE
    if head.startswith(H5_SIGNATURE):
        return Kind.H5
    if suffix in TABLE_SUFFIXES:
        return Kind.TABLE
    if suffix in WORKBOOK_SUFFIXES:
        return Kind.WORKBOOK
    if suffix in NOTE_SUFFIXES:
        return Kind.NOTE
    if head.startswith(ZIP_SIGNATURES) or suffix == "zip":
        return Kind.ZIP
    return Kind.H5 if suffix in H5_SUFFIXES else Kind.OTHER


def refuse_stand_in(name: str, head: bytes) -> None:
    """Name what a download often leaves in place of the data."""
    if not head:
        raise InputError("The file {name} is empty.", name=name)
    if head.startswith(b"version https://git-lfs"):
        raise InputError(
            "{name} is a Git LFS pointer, not the data. Run “git lfs pull”, or download the file "
            "itself.",
            name=name,
        )
    if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        raise InputError(
            "{name} is a saved web page (HTML), not the data. On GitHub, use “Download raw file”.",
            name=name,
        )
