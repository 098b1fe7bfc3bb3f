import io

import numpy as np

from catlab.live.imports import DRAFTS_IN_MEMORY, Imports
from tests.support import pets_zip, wait_for


def test_older_imports_wait_on_disk_and_lose_nothing(tmp_path):
    imports, pixels = Imports(tmp_path), {}
    for each in range(3, 5 + DRAFTS_IN_MEMORY):
        draft = imports.start()
        draft.add([("pets.zip", io.BytesIO(pets_zip(each)))])
        draft.read()
        pixels[draft.id] = wait_for(lambda job=draft.job: job.result).to_dataset().train.pixels
        imports.tidy()
    found = [imports.get(draft_id).collection for draft_id in pixels]
    assert [isinstance(each.pixels, np.memmap) for each in found] == [True] * 2 + [False] * 4
    for collection, expected in zip(found, pixels.values(), strict=True):
        assert np.array_equal(collection.to_dataset().train.pixels, expected)
    imports.close()
    assert list((tmp_path / "incoming").iterdir()) == []
