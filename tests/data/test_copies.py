import json

import numpy as np

from catlab.core.copies import Copies, count_copies, equal_pictures, seen_rows
from catlab.core.examples import N_X, Examples
from catlab.data.builtin.classic import copy_classic
from tests.data.copied import copies_zip
from tests.support import catlab


def test_counts_match_a_comparison_of_every_pair():
    rng = np.random.default_rng(0)
    first = rng.integers(0, 256, N_X, np.uint8)
    pool = np.array([np.roll(first, 8 * i) for i in range(12)])  # all differ, with equal sums
    for m_test in range(12):
        kinds, y = rng.integers(0, 12, 8 + m_test), rng.integers(0, 2, 8 + m_test, np.uint8)
        train, test = Examples(pool[kinds[:8]], y[:8]), Examples(pool[kinds[8:]], y[8:])
        same = kinds[:, None] == kinds
        seen, disputed = same[8:, :8].any(axis=1), (same & (y[:, None] != y)).any(axis=1)
        assert count_copies(train, test) == Copies(seen.sum(), disputed.sum())
        assert seen_rows(train, test) == set(np.flatnonzero(seen))
    assert equal_pictures(pool) == []


def test_one_classic_test_photo_is_a_training_photo(shared_data):
    classic = copy_classic(shared_data / "classic")
    assert seen_rows(classic.train, classic.test) == {17}
    assert count_copies(classic.train, classic.test) == Copies(seen=1, disputed=0)


def test_the_command_line_counts_copies_and_keeps_the_split(tmp_path):
    (path := tmp_path / "copies.zip").write_bytes(copies_zip())
    told = [
        "Test pictures that are also training pictures: 3",
        "Pictures with an exact copy in the other class: 2",
    ]
    assert set(told) < set(catlab(tmp_path, "import", path).stdout.splitlines())
    assert catlab(tmp_path, "train", "copies", "--steps", 1).stdout.splitlines()[-2:] == told
    result = catlab(tmp_path, "train", "copies", "--steps", 1, "--json")
    assert (json.loads(result.stdout)["m_test"], result.stderr.splitlines()) == (4, told)
