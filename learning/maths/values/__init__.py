"""A table's values, each parsed once and compared as a person would compare them. See docs/methods/values.md."""

from learning.maths.values.column import Column, Compared
from learning.maths.values.likeness import SIGNALS
from learning.maths.values.table import Comparison, Values
from learning.maths.values.usual import Usual

__all__ = ["SIGNALS", "Column", "Compared", "Comparison", "Usual", "Values"]
