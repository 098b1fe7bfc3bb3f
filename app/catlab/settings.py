"""How this catlab was started."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path


def data_home() -> Path:
    chosen = os.environ.get("CATLAB_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("catlab", appauthor=False)


@dataclass(frozen=True)
class Settings:
    home: Path = field(default_factory=data_home)
    port: int = 8000
    share: bool = False  # listen on the network; only the key's holder is the host
    key: str | None = field(default_factory=lambda: os.environ.get("CATLAB_KEY") or None)
    public_url: str | None = None  # the address that phones use, behind a proxy or Docker
