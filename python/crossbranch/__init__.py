"""Discontinuous constituency parsing, from a DataFrame to trees and back.

    parses = crossbranch.parse(frame.body, model="nl")
    parses.to_pandas()
    parses[0].words

The work is done by the crossbranch program, which this package keeps running.
A function's further keywords are its command's flags: `--max-length 40` is
`max_length=40`, and `--from` is `format`. docs/python.md is the manual.
"""

from ._browse import Workbench, browse
from ._corpus import close, evaluate, index, models, oracle, read, read_batches, search, stats
from ._counts import check, check_to, count
from ._errors import CrossbranchWarning, Error, InputError, MissingFileError, ProcessError, UsageError
from ._parser import Parser, parse, parse_batches, parse_to
from ._progress import Progress
from ._tables import Matches, Parses, Table
from ._train import train
from ._tree import Node, Phrase, SecondaryEdge, Tree, Word

__all__ = [
    "CrossbranchWarning",
    "Error",
    "InputError",
    "Matches",
    "MissingFileError",
    "Node",
    "Parser",
    "Parses",
    "Phrase",
    "ProcessError",
    "Progress",
    "SecondaryEdge",
    "Table",
    "Tree",
    "UsageError",
    "Word",
    "Workbench",
    "browse",
    "check",
    "check_to",
    "close",
    "count",
    "evaluate",
    "index",
    "models",
    "oracle",
    "parse",
    "parse_batches",
    "parse_to",
    "read",
    "read_batches",
    "search",
    "stats",
    "train",
]
