"""The built-in pictures on show, and real runs on them. Nothing here is stored."""

from dataclasses import dataclass
from functools import lru_cache

from catlab.core.descent import Descent, View
from catlab.core.examples import Bytes
from catlab.core.history import History, Record
from catlab.errors import NotFoundError

COURSE_ALPHA = 0.005  # with it, the classic photos give the course's published costs


@dataclass(frozen=True)
class Album:
    name: str
    descent: Descent

    def scrambled(self, number: int) -> Bytes:
        """This column of `pictures.reshape(-1, m)`: the right shape, from the wrong numbers."""
        if not 0 <= number < self.descent.m:
            raise NotFoundError("There is no such picture.")
        return self.descent.train.pixels.reshape(-1, self.descent.m)[:, number].copy()

    def history(self, alpha: float, steps: int) -> History:
        return _trained(self.descent, alpha, steps)

    def view(self, history: History, step: int) -> View:
        return self.descent.view(history.state_at(step), step)


@lru_cache(maxsize=32)
def _trained(descent: Descent, alpha: float, steps: int) -> History:
    history = History(descent, Record([(0, alpha)]))
    history.extend(steps)
    return history
