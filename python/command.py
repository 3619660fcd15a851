#!/usr/bin/env python3
"""The mochila command. The program is in the package, beside its libraries."""

import os
import signal
import sys
from importlib.util import find_spec

package = find_spec("mochila")  # which does not import it, or NumPy
if package is None or package.origin is None:
    sys.exit("mochila: error: the Python package mochila is missing")
signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # as Python ignores it, and the program would too
os.execv(os.path.join(os.path.dirname(package.origin), "mochila"), ["mochila", *sys.argv[1:]])
