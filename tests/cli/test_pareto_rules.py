"""Fronts under rules, against trying every choice."""

import csv
import io
import itertools
import random
import signal
import subprocess

import pytest
from program import DATA, ROOT, assert_refused, command, parse, run, run_json

SENSES = ("--maximize", "profit", "--minimize", "risk")
HUNDRED = ROOT / "instances/three-objectives_100"


def save(path, rows):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def random_items(dice, count, **columns):
    return [
        {"name": f"p{i}", "profit": dice.randint(-5, 60), "risk": dice.randint(0, 20)}
        | {"jobs": dice.randint(0, 4), "cost": dice.randint(1, 30), "club": dice.choice("abc")}
        | {title: draw(i) for title, draw in columns.items()}
        for i in range(count)
    ]


def total(items, counts, title):
    return sum(item[title] * count for item, count in zip(items, counts, strict=True))


def undominated(points):
    """Less is better in the second objective alone."""
    kept = []
    for point in sorted({(a, -b, *rest) for a, b, *rest in points}, reverse=True):
        if not any(all(x >= y for x, y in zip(other, point, strict=True)) for other in kept):
            kept.append(point)
    return [[a, -b, *rest] for a, b, *rest in kept]


def obeys(items, counts, budget, least):
    taken = {item["name"] for item, count in zip(items, counts, strict=True) if count}
    clubs = [sum(n for i, n in zip(items, counts, strict=True) if i["club"] == c) for c in "abc"]
    return (
        total(items, counts, "cost") <= budget
        and sum(counts) >= least
        and max(clubs) <= 3
        and all(
            item["requires"] in taken | {""} and item["excludes"] not in taken
            if item["name"] in taken
            else item["mandatory"] == "no"
            for item in items
        )
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_front_of_a_table_with_every_kind_of_rule(tmp_path, seed):
    dice = random.Random(seed)

    def another(i):
        return f"p{(i + dice.randint(1, 8)) % 9}" if dice.random() < 0.2 else ""

    items = random_items(
        dice,
        9,
        quantity=lambda _: dice.randint(1, 1 + seed % 3),
        mandatory=lambda _: "yes" if dice.random() < 0.1 else "no",
        requires=another,
        excludes=another,
    )
    titles = ["profit", "risk", "jobs"][: 2 + seed % 2]
    budget, least = dice.randint(50, 150), dice.randint(0, 3)
    choices = itertools.product(*(range(item["quantity"] + 1) for item in items))
    allowed = {counts for counts in choices if obeys(items, counts, budget, least)}
    (tmp_path / "rules").write_text(f"count >= {least}\ncount[club] <= 3\n")
    done = run(
        *("pareto", save(tmp_path / "a.csv", items), *SENSES, "--json"),
        *("--maximize", "jobs") * (seed % 2),
        *("--rule", f"cost <= {budget}", "--rule-file", tmp_path / "rules"),
    )
    assert done.returncode == (0 if allowed else 3), done.stderr
    result = parse(done.stdout)
    assert (result["status"], result["stop"]) == ("optimal" if allowed else "infeasible", "proof")
    assert result["front"] == undominated([total(items, c, t) for t in titles] for c in allowed)
    for i, point in enumerate(result["front"]):
        taken = dict(zip(result["solutions"][i], result["counts"][i], strict=True))
        counts = tuple(taken.get(number, 0) for number in range(1, 10))
        assert counts in allowed
        assert point == [total(items, counts, title) for title in titles]


def test_several_knapsacks(tmp_path):
    items, limits = random_items(random.Random(1), 7), [35, 24]
    trucks = save(tmp_path / "t.csv", [{"name": f"t{n}", "cost": n} for n in limits])

    def point_of(places):
        loads = [total(items, [place == k for place in places], "cost") for k in (1, 2)]
        fits = all(load <= limit for load, limit in zip(loads, limits, strict=True))
        return fits and [total(items, map(bool, places), title) for title in ("profit", "risk")]

    words = ("pareto", save(tmp_path / "a.csv", items), *SENSES, "--knapsacks", trucks)
    result, rows = run_json(*words), list(csv.DictReader(io.StringIO(run(*words, "--csv").stdout)))
    everything = map(point_of, itertools.product(range(3), repeat=7))
    assert result["front"] == undominated(filter(None, everything))
    assert (result["problem"]["items"], result["knapsack_names"]) == (7, ["t35", "t24"])
    for i, row in enumerate(rows):
        placed = dict(zip(result["solutions"][i], result["knapsacks"][i], strict=True))
        assert point_of([placed.get(number, 0) for number in range(1, 8)]) == result["front"][i]
        assert row["knapsacks"].split() == [str(place) for place in placed.values()]
        assert row["names"] == "; ".join(f"p{number - 1}" for number in placed)


def test_quantities_in_the_csv():
    table = b"name,profit,risk,cost,quantity\nbolt,2,1,1,2\n"
    done = run("pareto", "-", *SENSES, "--capacity", 9, "--csv", stdin=table)
    assert done.stdout == "profit,risk,items,names,counts\n4,2,1,bolt,2\n2,1,1,bolt,1\n0,0,,,\n"


def test_only_a_weight_that_is_minimised_needs_no_capacity():
    table = b"profit,risk,cost\n5,1,2\n3,1,1\n"
    result = run_json("pareto", "-", "--maximize", "profit", "--minimize", "cost", stdin=table)
    assert result["front"] == [[8, 3], [5, 2], [3, 1], [0, 0]]
    assert_refused(run("pareto", "-", *SENSES, stdin=table), "no capacity")


def test_rules_set_a_files_own_front_aside():
    path = DATA / "pareto/eight.mobkp"
    assert run_json("pareto", path)["reference"]["points"] == 4
    assert run_json("pareto", path, "--rule", "count <= 3")["reference"] is None


def test_rules_that_clash_are_named(tmp_path):
    rules = ("--rule", "count >= 5", "--rule", "jobs >= 1", "--rule", "cost <= 4")
    words = ("pareto", save(tmp_path / "a.csv", random_items(random.Random(1), 9)), *SENSES, *rules)
    done = run(*words, "--output", tmp_path / "a.json", "--hypervolume-from", "nadir-1")
    result = parse((tmp_path / "a.json").read_text())
    assert (done.returncode, result["front"], result["hypervolume"]) == (3, [], 0)
    assert sorted(result["conflict"]) == ["cost <= 4", "count >= 5"]
    assert all(phrase in done.stdout for phrase in ("infeasible", "cost <= 4", "count >= 5"))


def test_no_time_gives_no_verdict(tmp_path):
    path = save(tmp_path / "a.csv", random_items(random.Random(1), 9))
    done = run("pareto", path, *SENSES, "--rule", "count = 3", "--time-limit", 1e-9, "--json")
    assert (done.returncode, parse(done.stdout)["status"]) == (3, "unknown")


@pytest.mark.parametrize("method", ["grasp", "nsga3"])
def test_methods_that_cannot_keep_the_rules_refuse_them(tmp_path, method):
    words = ("pareto", save(tmp_path / "a.csv", random_items(random.Random(1), 9)), *SENSES)
    assert run_json(*words, "--rule", "cost <= 50", "--method", method)["points"] > 1
    assert_refused(run(*words, "--rule", "count = 3", "--method", method), "--method exact")


def test_a_signal_gives_the_front_so_far():
    words = command("pareto", HUNDRED, "--method", "exact", "--time-limit", 100, "--json")
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"generation" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        result = parse(process.communicate(timeout=60)[0])
    assert (result["stop"], result["status"]) == ("signal", "feasible")


def test_a_table_too_large_for_a_plain_tree_still_gets_its_extremes(tmp_path):
    dice = random.Random(1)
    items = random_items(dice, 6000, group=lambda i: i // 5, impact=lambda _: dice.randint(1, 300))
    words = (save(tmp_path / "a.csv", items), "--rule", "cost <= 20000", "--rule", "jobs >= 5000")
    words += ("--rule", "count[group] <= 2")
    result = run_json("pareto", *words, "--maximize=profit", "--maximize=impact", "--generations=1")
    assert result["status"] == "feasible"
    for k, title in enumerate(("profit", "impact")):
        bound = run_json("solve", *words, "--value-column", title, "--gap", "0.1%")["bound"]
        assert 0.99 * bound < max(point[k] for point in result["front"]) <= bound
