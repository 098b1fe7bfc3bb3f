"""The data folder, opened."""

import secrets
from pathlib import Path

from catlab.store.damage import Notices
from catlab.store.database import Database
from catlab.store.datasets import DatasetStore
from catlab.store.encoder import EncoderStore
from catlab.store.features import FeatureStore
from catlab.store.rooms import RoomStore
from catlab.store.runs import RunStore
from catlab.store.working_copies import WorkingCopies


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._database = Database(folder)
        self.notices = Notices()
        self.datasets = DatasetStore(self._database)
        self.copies = WorkingCopies(self._database, self.datasets)
        self.encoder = EncoderStore(folder)
        self.features = FeatureStore(self.datasets, self.encoder)
        self.runs = RunStore(self._database, self.notices)
        self.rooms = RoomStore(self._database, self.notices)

    def host_key(self) -> str:
        """Made once, so that the teacher's browser is still the host after a restart."""
        with self._database.transaction() as db:
            db.execute("INSERT OR IGNORE INTO secrets VALUES ('key', ?)", [secrets.token_hex(12)])
            return str(db.execute("SELECT value FROM secrets WHERE name = 'key'").fetchone()[0])

    def close(self) -> None:
        self._database.close()
