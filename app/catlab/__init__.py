"""Watch logistic regression learn cat / not cat."""

from catlab.api import Model, Training, keep_dataset, load_dataset, load_model, train
from catlab.errors import CatlabError

__all__ = [
    "CatlabError",
    "Model",
    "Training",
    "keep_dataset",
    "load_dataset",
    "load_model",
    "train",
]
