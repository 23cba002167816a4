"""A trained model of entities: one kind for web pages and for tables of records."""

from learning.maths.model.methods import MODEL_METHODS, train_model
from learning.maths.model.model import Model, load_model
from learning.maths.model.reasons import Reason

__all__ = ["MODEL_METHODS", "Model", "Reason", "load_model", "train_model"]
