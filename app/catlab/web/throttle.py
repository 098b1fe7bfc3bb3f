"""Token buckets: a burst is allowed, a sustained rate is not."""

import time
from collections import OrderedDict

MAX_KEYS = 20_000


class Throttle:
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
