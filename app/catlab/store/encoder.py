"""The pretrained network's file. Each user fetches it once, and it is checked whenever read."""

import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from catlab.core.encoder import Encoder
from catlab.data.download import download
from catlab.data.importing.kinds import refuse_stand_in
from catlab.errors import CatlabError, DownloadError, InputError, NotFoundError
from catlab.store.database import storage_errors
from catlab.store.files import replacing

MODEL = "timm/mobilenetv3_small_100.lamb_in1k"  # by Ross Wightman, under Apache-2.0
REVISIONS = ("76b303ec28c466e9df37f4745dfb7aef20ab87ae", "main")  # a mirror may have only main
FILE = "model.safetensors"
SIZE = 10_241_912
SHA256 = "46d2c063b18125884c48937afa4c49e18128869e52e8db96df48bf0a4d7ff697"
HUB = "https://huggingface.co"


class EncoderStore:
    def __init__(self, home: Path) -> None:
        self.path = home / "encoder" / FILE
        self._encoder: Encoder | None = None
        self._loading = threading.Lock()

    @property
    def present(self) -> bool:
        """Whether `load` will work. A damaged file counts as none, so fetching replaces it."""
        with suppress(CatlabError):
            self.load()
        return self._encoder is not None

    def load(self) -> Encoder:
        with self._loading:
            if self._encoder is None:
                from safetensors.numpy import load

                self._encoder = Encoder(load(self.read()))
            return self._encoder

    def read(self) -> bytes:
        """The file itself."""
        with storage_errors(self.path.parent):
            if not self.path.is_file():
                raise NotFoundError(
                    "The pretrained network has not been downloaded yet (10 MB). "
                    "Run: catlab fetch --encoder"
                )
            data = _checked(self.path)
        if data is None:
            raise NotFoundError(
                "The pretrained network's file is damaged. To get it again, run: "
                "catlab fetch --encoder"
            )
        return data

    def fetch(self, progress: Callable[[int, int], None]) -> None:
        """Download it unless it is here, reporting (bytes done, total). An exception cancels."""
        with suppress(NotFoundError):
            self.read()
            return
        hub = _hub()
        urls = [f"{hub}/{MODEL}/resolve/{revision}/{FILE}" for revision in REVISIONS]
        progress(0, SIZE)
        try:
            data = download(urls, SIZE, SHA256, lambda done: progress(done, SIZE))
        except DownloadError as error:
            raise InputError(
                "The pretrained network could not be downloaded. {cause} You can also put {name} "
                "from {page} in a folder and run: catlab fetch --encoder --from DIR",
                cause=error,
                name=FILE,
                page=f"{HUB}/{MODEL}",
            ) from error
        self._keep(data)

    def copy_from(self, folder: Path) -> None:
        """From the folder that holds the file. The file's own path will do too."""
        try:
            path = folder if folder.is_file() else folder / FILE
            if not path.is_file():
                raise InputError("There is no {name} in {folder}.", name=FILE, folder=str(folder))
            if (data := _checked(path)) is None:
                with path.open("rb") as file:
                    refuse_stand_in(path.name, file.read(4096))
                raise InputError(
                    "{name} is cut short or is another model: its checksum is not that of {model}.",
                    name=path.name,
                    model=MODEL,
                )
        except OSError as error:
            raise InputError(
                "{name} cannot be read: {cause}.", name=FILE, cause=error.strerror
            ) from error
        self._keep(data)

    def _keep(self, data: bytes) -> None:
        with storage_errors(self.path.parent):
            self.path.parent.mkdir(exist_ok=True)
            with replacing(self.path) as file:
                file.write(data)


def _checked(path: Path) -> bytes | None:
    with path.open("rb") as file:
        data = file.read(SIZE + 1)
    return data if hashlib.sha256(data).hexdigest() == SHA256 else None


def _hub() -> str:
    hub = os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or HUB
    with suppress(ValueError):
        address = urlsplit(hub)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return hub
    raise InputError("HF_ENDPOINT must be an address such as {example}.", example=HUB)
