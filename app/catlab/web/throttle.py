"""Limits on how often guests ask, and on how much of their uploads is held at once."""

import time
from collections import Counter, OrderedDict

MAX_KEYS = 20_000


class Throttle:
    """Token buckets: a burst is allowed, a sustained rate is not."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst = burst
        self._rate = per_second
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def _tokens(self, key: str) -> float:
        tokens, then = self._buckets.get(key, (self._burst, time.monotonic()))
        return min(self._burst, tokens + (time.monotonic() - then) * self._rate)

    def exhausted(self, key: str) -> bool:
        return self._tokens(key) < 1

    def take(self, key: str = "") -> bool:
        tokens = self._tokens(key)
        if tokens < 1:
            return False
        self._buckets[key] = (tokens - 1, time.monotonic())
        self._buckets.move_to_end(key)
        if len(self._buckets) > MAX_KEYS:
            self._buckets.popitem(last=False)
        return True


class Quota:
    """Bytes that are held until they are given back, bounded for each key and in all."""

    def __init__(self, each: int, total: int) -> None:
        self._each = each
        self._free = total
        self._held: Counter[str] = Counter()

    def take(self, key: str, size: int) -> bool:
        if size > min(self._free, self._each - self._held[key]):
            return False
        self._free -= size
        self._held[key] += size
        return True

    def give_back(self, key: str, size: int) -> None:
        self._free += size
        self._held[key] -= size
        if not self._held[key]:
            del self._held[key]
