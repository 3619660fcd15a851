"""Chooses the best set of items under your rules, exactly, and says whether that is proved.

>>> import mochila
>>> mochila.solve([60, 100, 120], [10, 20, 30], 50).value
220

The manual is docs/python.md.
"""

from . import _native
from ._errors import InputError, Interrupted, MochilaError, MochilaWarning, RunError
from ._milp import MilpResult, milp
from ._options import Options, ParetoOptions, ReadingOptions
from ._pareto import Front, pareto
from ._progress import Progress
from ._result import Alternative, Explanation, Result, Rule, SweepPoint
from ._running import last_interrupted
from ._solving import solve, solve_file, solve_table

__version__ = _native.version()

__all__ = [
    "Alternative",
    "Explanation",
    "Front",
    "InputError",
    "Interrupted",
    "MilpResult",
    "MochilaError",
    "MochilaWarning",
    "Options",
    "ParetoOptions",
    "Progress",
    "ReadingOptions",
    "Result",
    "Rule",
    "RunError",
    "SweepPoint",
    "last_interrupted",
    "milp",
    "pareto",
    "solve",
    "solve_file",
    "solve_table",
]
