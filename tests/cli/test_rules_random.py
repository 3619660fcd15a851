"""Random tables with every kind of rule, against an enumeration of what the rules mean."""

import itertools
import operator
import random
from dataclasses import dataclass
from decimal import Decimal

import pytest
from program import parse, run

SIGNS = {"<=": operator.le, ">=": operator.ge, "=": operator.eq, "<": operator.lt, ">": operator.gt}


@dataclass
class Item:
    value: Decimal
    weight: int
    cash: Decimal
    group: str
    quantity: int
    mandatory: bool
    requires: list[int]
    excludes: list[int]


@dataclass
class Rule:
    total: str
    group: str | None  # "" for each
    sign: str
    limit: int

    def __str__(self):
        scope = "" if self.group is None else f"[group={self.group}]" if self.group else "[group]"
        return f"{self.total}{scope} {self.sign} {self.limit}"

    def holds(self, items, counts):
        groups = {item.group for item in items} - {""} if self.group == "" else {self.group}
        return all(SIGNS[self.sign](self.sum(items, counts, group), self.limit) for group in groups)

    def sum(self, items, counts, group):
        return sum(
            count * (1 if self.total == "count" else getattr(item, self.total))
            for item, count in zip(items, counts, strict=True)
            if group in (None, item.group)
        )


def random_item(rng, number, size, most):
    others = [other for other in range(size) if other != number]
    return Item(
        value=Decimal(rng.randint(-300, 999)) / 100,
        weight=rng.randint(1, 9),
        cash=Decimal(rng.randint(-40, 40)) / 10,
        group="a" if number == 0 else rng.choice(["a", "b", "c", ""]),
        quantity=rng.randint(1, most),
        mandatory=rng.random() < 0.1,
        requires=rng.sample(others, rng.choice([0, 0, 0, 1, 2])),
        excludes=rng.sample(others, rng.choice([0, 0, 1])),
    )


def random_rule(rng):
    total, sign = rng.choice(["count", "weight", "cash"]), rng.choice([*SIGNS, "<=", "<=", ">="])
    limit = rng.randint(0, 2) if ">" in sign or total != "weight" else rng.randint(5, 25)
    return Rule(total, rng.choice([None, None, "", "a"]), sign, limit + 2 * ("<" in sign))


def table_of(items):
    lines = ["name,value,weight,cash,group,quantity,mandatory,requires,excludes"]
    for number, item in enumerate(items):
        links = [";".join(f"p{i}" for i in named) for named in (item.requires, item.excludes)]
        cells = [item.value, item.weight, item.cash, item.group, item.quantity, item.mandatory]
        lines.append(",".join(map(str, [f"p{number}", *cells, *links])))
    return "\n".join(lines)


def is_allowed(items, rules, capacities, packing):
    """`packing` has the count of each item in each knapsack."""
    counts = [sum(shares) for shares in packing]
    for item, count in zip(items, counts, strict=True):
        lacks = any(counts[other] == 0 for other in item.requires)
        clashes = any(counts[other] > 0 for other in item.excludes)
        if count > item.quantity or (lacks or clashes if count else item.mandatory):
            return False
    loads = (
        sum(item.weight * shares[k] for item, shares in zip(items, packing, strict=True))
        for k in range(len(capacities))
    )
    return all(map(operator.le, loads, capacities)) and all(r.holds(items, counts) for r in rules)


def value_of(items, packing):
    return sum(item.value * sum(shares) for item, shares in zip(items, packing, strict=True))


def packings(items, knapsacks):
    def shares_of(item):
        every = itertools.product(range(item.quantity + 1), repeat=knapsacks)
        return [shares for shares in every if sum(shares) <= item.quantity]

    return itertools.product(*map(shares_of, items))


def packing_in(result, size, knapsacks):
    packing = [[0] * knapsacks for _ in range(size)]
    ones = [1] * len(result["items"])
    taken = zip(result["items"], result.get("knapsacks", ones), result["counts"], strict=True)
    for item, knapsack, count in taken:
        packing[item - 1][knapsack - 1] = count
    return packing


@pytest.mark.parametrize("seed", range(120))
def test_against_enumeration(seed, tmp_path):
    rng = random.Random(seed)
    size, most, fleet = [(9, 1, 0), (6, 3, 0), (6, 1, 2), (4, 3, 2), (4, 2, 3)][seed % 5]
    items = [random_item(rng, number, size, most) for number in range(size)]
    rules = [random_rule(rng) for _ in range(rng.randint(1, 2))]
    capacities = [rng.randint(5, 18) for _ in range(fleet)]
    minimised = rng.random() < 0.3

    table, saved = tmp_path / "items.csv", tmp_path / "result.json"
    table.write_text(table_of(items))
    options = [word for rule in rules for word in ("--rule", rule)] + ["--minimize"] * minimised
    if fleet:
        (tmp_path / "fleet.csv").write_text("\n".join(map(str, ["weight", *capacities])))
        options += ["--knapsacks", tmp_path / "fleet.csv"]
    done = run("solve", table, *options, "--json", "--output", saved)
    result = parse(done.stdout)

    knapsacks = max(fleet, 1)
    allowed = [p for p in packings(items, knapsacks) if is_allowed(items, rules, capacities, p)]
    assert run("verify", table, saved).returncode == 0
    if not allowed:
        assert (done.returncode, result["status"]) == (3, "infeasible")
        return
    best = (min if minimised else max)(value_of(items, packing) for packing in allowed)
    found = packing_in(result, size, knapsacks)
    assert (result["status"], result["value"], value_of(items, found)) == ("optimal", best, best)
    assert is_allowed(items, rules, capacities, found)
    assert parse(run("solve", table, *options, "--json", "--start", saved).stdout)["value"] == best
