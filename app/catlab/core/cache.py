"""Whatever is large and slow to make: datasets in memory, and their matrices."""

import threading
from collections.abc import Callable, Hashable, Iterable
from typing import Protocol, TypeVar, cast
from weakref import WeakValueDictionary

BUDGET = 500_000_000


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


T = TypeVar("T", bound=Sized)


class Cache:
    """Makes each thing once, and shares it for as long as anyone holds it.

    Dropping a thing that is in use would free nothing, so the cache does not evict: it says when
    its users are over the budget, and their owner lets go of the idle ones.
    """

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self._things: WeakValueDictionary[Hashable, Sized] = WeakValueDictionary()
        self._making: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            making = self._making.setdefault(key, threading.Lock())
        with making:
            if (thing := self._things.get(key)) is None:
                thing = self._things[key] = make()
            return cast("T", thing)

    def fits(self, things: Iterable[Sized], besides: Iterable[Sized] = ()) -> bool:
        """Whether these stay within the budget, each counted once and those `besides` free."""
        return sum(thing.nbytes for thing in set(things) - set(besides)) <= self.budget
