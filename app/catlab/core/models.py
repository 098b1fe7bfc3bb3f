"""The one place that knows which models there are."""

from catlab.core.layered import Network
from catlab.core.learner import Learner
from catlab.core.linear.neuron import Neuron
from catlab.core.predictor import Predictor
from catlab.core.problem import Problem
from catlab.core.recipe import Recipe


def learner_for(problem: Problem, recipe: Recipe, initial: Predictor | None = None) -> Learner:
    """Slow the first time. `initial` is a loaded model to start from."""
    kind = Network if recipe.hidden else Neuron
    return problem.cache.get((problem, recipe, initial), lambda: kind(problem, recipe, initial))
