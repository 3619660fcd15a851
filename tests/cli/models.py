"""Small models of the general form, as LP text, and a run whose result has no solution."""

import random

from program import DATA, parse, run

# The least cost is 1500.5: 4 trucks, 2 trailers and the depot's 100.
FLEET = (DATA / "stored/fleet.lp").read_text()

# What the clean LP file and the clean MPS file of the readers' tests both state.
MODEL = {
    "format": 2,
    "sense": "maximize",
    "names": ["a", "b", "c"],
    "values": [3, 2.5, -1],
    "constant": 4,
    "lower": [0, -2, 0],
    "upper": [1, 5, 9],
    "constraints": [
        {"name": "room", "upper": 7, "items": [1, 2], "weights": [2, 1]},
        {"name": "pair", "lower": -1, "items": [2, 3], "weights": [1, -1]},
    ],
}

CLASH = """Maximize
 value: 3 a + 2 b + 4 c + d
Subject To
 loose: a + b + c + d <= 4
 both: a + b >= 2
 spare: c - d <= 1
 apart: a + b + c <= 1
Binary
 a b c d
End
"""


def save(folder, text, name="model.lp"):
    (folder / name).write_text(text)
    return folder / name


def terms(numbers):
    return "".join(f"\n {number:+} x{item}" for item, number in enumerate(numbers))


def binary_model(sense, values, rows):
    rules = "".join(f" r{i}:{terms(row)} {limit}\n" for i, (row, limit) in enumerate(rows))
    names = "\n ".join(f"x{item}" for item in range(len(values)))
    return f"{sense}\n value:{terms(values)}\nSubject To\n{rules}Binary\n {names}\nEnd\n"


def market_split():
    """Equations that no short run can either satisfy or refute."""
    dice = random.Random(1)
    rows = [[dice.randrange(100) for _ in range(70)] for _ in range(8)]
    return binary_model("Maximize", [1] * 70, [(row, f"= {sum(row) // 2}") for row in rows])


def hard_cover():
    """Its solutions are easy to find, and its proof is far out of reach."""
    dice = random.Random(2)
    rows = [[dice.randrange(1, 1000) for _ in range(250)] for _ in range(30)]
    costs = [sum(column) // 30 + dice.randrange(500) for column in zip(*rows, strict=True)]
    return binary_model("Minimize", costs, [(row, f">= {sum(row) // 2}") for row in rows])


def unsolved(*arguments, **options):
    done = run("solve", *arguments, "--json", **options)
    assert done.returncode == 3 and "error" not in done.stderr, done.stderr
    return parse(done.stdout)


def sparse_model(sense, values, rows):
    def terms(row):
        return "".join(f"\n {number:+} x{item}" for item, number in row.items())

    rules = "".join(f" r{i}:{terms(row)} {limit}\n" for i, (row, limit) in enumerate(rows))
    names = "\n ".join(f"x{item}" for item in range(len(values)))
    objective = terms(dict(enumerate(values)))
    return f"{sense}\n value:{objective}\nSubject To\n{rules}Binary\n {names}\nEnd\n"


def auction(bids, lots):
    dice = random.Random(1)
    wanted = [{(s + dice.randrange(12)) % lots for _ in range(5)} for s in range(bids)]
    rows = [({bid: 1 for bid in range(bids) if lot in wanted[bid]}, "<= 1") for lot in range(lots)]
    values = [dice.randint(80, 120) * len(bundle) for bundle in wanted]
    return sparse_model("Maximize", values, rows)


def grouped(groups, resources):
    """Exactly one of each group's three options."""
    dice = random.Random(2)
    weights = [[dice.randint(1, 60) for _ in range(3 * groups)] for _ in range(resources)]
    values = [sum(column) + dice.randint(0, 40) for column in zip(*weights, strict=True)]
    rows = [(dict(enumerate(row)), f"<= {25 * groups}") for row in weights]
    rows += [(dict.fromkeys(range(3 * g, 3 * g + 3), 1), "= 1") for g in range(groups)]
    return sparse_model("Maximize", values, rows), values, weights


def assignment(jobs, agents):
    """Costs, weights and capacities, where light jobs are dear."""
    dice = random.Random(5)
    weights = [[dice.randint(1, 100) for _ in range(jobs)] for _ in range(agents)]
    costs = [[111 - weight + dice.randint(-10, 10) for weight in row] for row in weights]
    return costs, weights, [sum(row) * 4 // (5 * agents) for row in weights]


def assignment_lp(costs, weights, capacities):
    jobs, agents = len(costs[0]), range(len(costs))
    rows = [(dict(enumerate(weights[a], a * jobs)), f"<= {capacities[a]}") for a in agents]
    rows += [({a * jobs + job: 1 for a in agents}, "= 1") for job in range(jobs)]
    return sparse_model("Minimize", [cost for row in costs for cost in row], rows)


def structured(method):
    """A model that `auto` gives to that method, and that no quick proof settles."""
    if method == "assign":
        return assignment_lp(*assignment(60, 6))
    return grouped(200, 4)[0] if method == "swap" else auction(400, 90)
