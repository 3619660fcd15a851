#!/usr/bin/env python3
"""Runs SCIP on one thread: scip.py FILE.lp SECONDS. It needs pyscipopt.

Prints the value, 1 if SCIP claims a proof, and the seconds.
"""

import sys

from pyscipopt import Model

if __name__ == "__main__":
    model = Model()
    model.hideOutput()
    model.readProblem(sys.argv[1])
    model.setParam("limits/time", float(sys.argv[2]))
    model.optimize()
    print(
        round(model.getPrimalbound()), int(model.getStatus() == "optimal"), model.getSolvingTime()
    )
