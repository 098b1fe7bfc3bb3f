"""Uploaded pictures, held in memory so that a page need not send 224×224 again for every step."""

import secrets
import time
from dataclasses import dataclass

from catlab.core.examples import Picture
from catlab.errors import NotFoundError
from catlab.i18n import N_
from catlab.live.workers import HOST

IDLE_SECONDS = 600
# A picture and its maps take 280 kB.
HOST_PICTURES, PICTURES_PER_GUEST, GUEST_PICTURES = 64, 2, 300


class LapsedError(NotFoundError):
    status = 410


@dataclass(frozen=True)
class _Held:
    owner: str
    picture: Picture
    used: float


class HeldPictures:
    def __init__(self) -> None:
        self._held: dict[str, _Held] = {}  # the longest unused first

    def add(self, picture: Picture, owner: str) -> str:
        key = secrets.token_hex(8)
        self._held[key] = _Held(owner, picture, time.monotonic())
        own = [key for key, held in self._held.items() if held.owner == owner]
        self._drop(own[: -(HOST_PICTURES if owner == HOST else PICTURES_PER_GUEST)])
        guests = [key for key, held in self._held.items() if held.owner != HOST]
        self._drop(guests[:-GUEST_PICTURES])
        return key

    def get(self, key: str, owner: str) -> Picture:
        """Someone else's picture is as good as absent."""
        if not self._owns(key, owner):
            raise LapsedError(N_("This picture is no longer held. Choose it again."))
        picture = self._held.pop(key).picture
        self._held[key] = _Held(owner, picture, time.monotonic())
        return picture

    def remove(self, key: str, owner: str) -> None:
        if self._owns(key, owner):
            del self._held[key]

    def tidy(self) -> None:
        long_ago = time.monotonic() - IDLE_SECONDS
        self._drop([key for key, held in self._held.items() if held.used < long_ago])

    def _owns(self, key: str, owner: str) -> bool:
        return key in self._held and self._held[key].owner == owner

    def _drop(self, keys: list[str]) -> None:
        for key in keys:
            del self._held[key]
