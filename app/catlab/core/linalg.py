"""Matrix products over pictures that stay bytes.

Work is cut into the same pieces on every machine and BLAS runs each piece on one thread, so sums
round the same way every time. A replay of a chaotic run depends on that.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from catlab.core.examples import Bytes
from catlab.core.model import Array

T = TypeVar("T")

SHARDS = 8
SHARD_ROWS = 500  # below this a thread costs more than it saves
SHARED_BY_THREADS = 1500  # rows, from which a product is worth a second thread
FEW_VECTORS = 7  # up to here, a product for each is faster than one product for all
CACHE_BYTES, STRIP_ROWS = 1_000_000, 16
GRAM_ROWS = 1500  # at once, since the sums take six times the memory of their result
EXACT_COLUMNS = 1024  # 1024 · 128² = 2²⁴, up to which float32 holds every integer

_blas = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    """Hold this around any descent."""
    return cast("AbstractContextManager[Any]", _blas().limit(limits=1, user_api="blas"))


def thread_pool(threads: int, name: str) -> ThreadPoolExecutor:
    """Threads for arithmetic. Each sets the limit anew: MKL and OpenMP keep it per thread."""
    return ThreadPoolExecutor(threads, name, initializer=one_blas_thread)


_pool = thread_pool(min(SHARDS, os.cpu_count() or 1), "linalg")


def by_shards(work: Callable[[slice], T], rows: int) -> list[T]:
    """The results of `work` on consecutive stretches of the rows, in order."""
    count = min(SHARDS, rows // SHARD_ROWS // 2 * 2)
    if count < 2:
        return [work(slice(0, rows))]
    stretches = [slice(rows * i // count, rows * (i + 1) // count) for i in range(count)]
    return list(_pool.map(work, stretches))


def blocks(pixels: Bytes, shard: slice) -> Iterator[tuple[slice, Array]]:
    """A few rows at a time as float64, still 0…255. Each block overwrites the last."""
    # Short blocks stay in the nearest cache; threads need long ones to queue less for the GIL.
    height = 16 if shard.stop - shard.start == len(pixels) else 64
    if pixels.dtype != np.uint8:  # features, whose rows are far shorter
        height *= 8
    buffer = np.empty((height, pixels.shape[1]))
    for start in range(shard.start, shard.stop, height):
        rows = slice(start, min(start + height, shard.stop))
        block = buffer[: rows.stop - start]
        np.copyto(block, pixels[rows])
        yield rows, block


def padded(length: int) -> int:
    """The next length whose float64 fill whole 32-byte vector registers."""
    return -(-length // 4) * 4


def aligned_zeros(rows: int, columns: int) -> Array:
    """A matrix that starts on a cache line, which makes its products about 15% faster."""
    memory = np.zeros(rows * columns + 8)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + rows * columns].reshape(rows, columns)


def multiply(matrix: Array, vectors: Array) -> Array:
    """The matrix times one vector, (n,) → (m,), or times each of k, (k, n) → (k, m)."""
    if len(matrix) < SHARED_BY_THREADS:
        return _multiply(matrix, vectors)
    half = len(matrix) // 2
    other_half = _pool.submit(_multiply, matrix[half:], vectors)
    return np.concatenate([_multiply(matrix[:half], vectors), other_half.result()], axis=-1)


def _multiply(matrix: Array, vectors: Array) -> Array:
    if vectors.ndim == 1 or len(vectors) > FEW_VECTORS:
        product: Array = matrix.dot(vectors.T).T
        return product
    columns = vectors[..., None]
    if matrix.nbytes < CACHE_BYTES:
        return (matrix @ columns)[..., 0]
    # A strip stays in the cache while it meets every vector.
    whole = len(matrix) // STRIP_ROWS * STRIP_ROWS
    strips = matrix[:whole].reshape(-1, 1, STRIP_ROWS, matrix.shape[1]) @ columns
    rest = (matrix[whole:] @ columns)[..., 0]
    return np.hstack([strips.swapaxes(0, 1).reshape(len(vectors), whole), rest])


def project(pixels: Bytes, W: Array) -> Array:
    """W·pixelsᵀ for k weight vectors: (k, n_x) → (k, m)."""
    result = np.empty((len(W), len(pixels)))

    def work(shard: slice) -> None:
        for rows, block in blocks(pixels, shard):
            result[:, rows] = W @ block.T

    by_shards(work, len(pixels))
    return result


def combine(pixels: Bytes, C: Array) -> Array:
    """C·pixels, k weighted sums of the pictures: (k, m) → (k, n_x)."""

    def work(shard: slice) -> Array:
        total = np.zeros((len(C), pixels.shape[1]))
        for rows, block in blocks(pixels, shard):
            total += C[:, rows] @ block
        return total

    total: Array = np.sum(by_shards(work, len(pixels)), axis=0)
    return total


def gram(left: Bytes, right: Bytes) -> NDArray[np.int32]:
    """left·rightᵀ over the bytes, exactly, at the speed of float32.

    Bytes are shifted to −128…127 so that long stretches of columns sum without rounding.
    """
    if right is not left and len(left) > GRAM_ROWS:
        bands = range(0, len(left), GRAM_ROWS)
        return np.concatenate([gram(left[first : first + GRAM_ROWS], right) for first in bands])
    columns = left.shape[1]

    def work(starts: range) -> NDArray[np.int32]:
        total = np.zeros((len(left), len(right)), np.int32)
        product = np.empty(total.shape, np.float32)
        sides = [left] if right is left else [left, right]  # a·aᵀ takes half the time
        floats = [np.empty((len(side), EXACT_COLUMNS), np.float32) for side in sides]
        sums = [np.zeros(len(side), np.int32) for side in sides]
        for start in starts:
            width = min(EXACT_COLUMNS, columns - start)
            parts = [values[:, :width] for values in floats]
            for side, part, side_sums in zip(sides, parts, sums, strict=True):
                np.copyto(part, (side[:, start : start + width] ^ 128).view(np.int8))
                side_sums += (part @ np.ones(width, np.float32)).astype(np.int32)
            total += np.matmul(parts[0], parts[-1].T, out=product).astype(np.int32)
        total += 128 * sums[0][:, None]
        total += 128 * sums[-1]
        return total

    starts = range(0, columns, EXACT_COLUMNS)
    other_half = _pool.submit(work, starts[1::2])
    total = work(starts[::2])
    total += other_half.result()
    total += columns * 128 * 128
    return total
