"""The course's pair of .h5 files."""

from catlab.errors import InputError

SIGNATURE = b"\x89HDF\r\n\x1a\n"


def check_signature(name: str, head: bytes) -> None:
    """Refuse a file that is not HDF5, saying what learners' copies usually turn out to be."""
    if head.startswith(SIGNATURE):
        return
    if not head:
        raise InputError("{name} is empty.", name=name)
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
    raise InputError("{name} is not an HDF5 (.h5) file.", name=name)
