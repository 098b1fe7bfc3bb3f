"""The built-in pictures on show, and real runs on them. Nothing here is stored."""

from dataclasses import dataclass
from functools import lru_cache

from catlab.core.encoder import Encoder
from catlab.core.examples import Bytes
from catlab.core.history import History, trained
from catlab.core.linear.neuron import Neuron, NeuronView
from catlab.errors import NotFoundError

COURSE_ALPHA = 0.005  # with it, the classic photos give the course's published costs


@dataclass(frozen=True)
class Demo:
    name: str
    learner: Neuron
    encoder: Encoder | None = None

    def scrambled(self, number: int) -> Bytes:
        """This column of `pictures.reshape(-1, m)`: the right shape, from the wrong numbers."""
        if not 0 <= number < self.learner.m:
            raise NotFoundError("There is no such picture.")
        return self.learner.train.pixels.reshape(-1, self.learner.m)[:, number].copy()

    def history(self, alpha: float, steps: int) -> History:
        return _trained(self.learner, alpha, steps)

    def view(self, history: History, step: int) -> NeuronView:
        return self.learner.view(history.state_at(step), step)


_trained = lru_cache(maxsize=32)(trained)
