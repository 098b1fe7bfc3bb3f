import numpy as np
import pytest

from catlab.core import linalg


@pytest.mark.parametrize("rows", [9, 403, 1501])
@pytest.mark.parametrize("count", [(), (1,), (7,), (8,)])
def test_every_way_to_multiply_gives_the_plain_product(rows, count):
    rng = np.random.default_rng(rows)
    matrix, vectors = rng.normal(size=(rows, 404)), rng.normal(size=(*count, 404))
    np.testing.assert_allclose(linalg.multiply(matrix, vectors), vectors @ matrix.T, atol=1e-11)
