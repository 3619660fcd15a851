"""--sweep and --explain, against trying every choice and against separate runs."""

import csv
import io
import itertools
import random
import signal
import subprocess
from decimal import Decimal

import pytest
from models import binary_model, save
from program import MATRIX, ROOT, SMALL, assert_refused, command, parse, run, solve

PROJECTS = ROOT / "instances/projects.csv"
CAPITAL = ROOT / "instances/rules/capital.xlsx"


def random_model(seed):
    """As a JSON instance, with any sense, bounds and limits, and perhaps pair values."""
    dice = random.Random(seed)
    lower = [dice.choice([0, 0, 0, 0, 1, -1]) for _ in range(6)]
    rows = [{"name": f"r{i}", "weights": [dice.randint(-2, 9) for _ in lower]} for i in range(2)]
    for row in rows:
        limit = dice.randint(4, 22)
        sides = [{"upper": limit}] * 2 + [{"lower": limit}, {"lower": limit, "upper": limit}]
        row.update(dice.choice(sides))
    return {
        "format": 2,
        "sense": dice.choice(["maximize", "minimize"]),
        "values": [dice.randint(-3, 9) for _ in lower],
        "pairs": [[1, 2, dice.randint(1, 6)], [3, 5, -4]] if seed % 4 == 0 else [],
        "lower": lower,
        "upper": [low + dice.randint(1, 2) for low in lower],
        "constraints": rows,
    }


def dot(numbers, counts):
    return sum(number * count for number, count in zip(numbers, counts, strict=True))


def value_of(model, counts):
    pairs = sum(value * counts[a - 1] * counts[b - 1] for a, b, value in model["pairs"])
    return dot(model["values"], counts) + pairs


def solutions(model, rows):
    ranges = (range(a, b + 1) for a, b in zip(model["lower"], model["upper"], strict=True))
    return [
        counts
        for counts in itertools.product(*ranges)
        if all(
            row.get("lower", -99) <= dot(row["weights"], counts) <= row.get("upper", 999)
            for row in rows
        )
    ]


def counts_of(entry, items=6):
    counts = dict(zip(entry["items"], entry.get("counts", itertools.repeat(1)), strict=False))
    return tuple(counts.get(item + 1, 0) for item in range(items))


def assert_best_of(allowed, model, entry, counts):
    best = (max if model["sense"] == "maximize" else min)(
        (value_of(model, each) for each in allowed), default=None
    )
    assert (entry["status"], entry["value"]) == ("optimal" if allowed else "infeasible", best)
    assert not allowed or (counts in allowed and value_of(model, counts) == best)


@pytest.mark.parametrize("seed", range(40))
def test_every_answer_is_that_of_trying_every_choice(seed, tmp_path):
    model = random_model(seed)
    path = save(tmp_path, str(model).replace("'", '"'), "model.json")
    result = parse(run("solve", path, "--sweep", "r0=1:31:1.5", "--explain", "--json").stdout)
    swept, other = model["constraints"]
    assert [point["limit"] for point in result["sweep"]] == [
        1 + Decimal("1.5") * i for i in range(21)
    ]
    for point in result["sweep"]:
        row = swept | {side: point["limit"] for side in ("lower", "upper") if side in swept}
        assert_best_of(solutions(model, [row, other]), model, point, counts_of(point))
    chosen, allowed = counts_of(result), solutions(model, [swept, other])
    for item, entry in enumerate(result["explain"]):
        reversing = [counts for counts in allowed if bool(counts[item]) != bool(chosen[item])]
        counts = tuple(map(sum, zip(chosen, counts_of(entry["changes"]), strict=True)))
        assert_best_of(reversing, model, entry, counts)
        assert (entry["item"], entry["taken"]) == (item + 1, chosen[item] != 0)
        assert entry["loss"] == (abs(result["value"] - entry["value"]) if reversing else None)


def swept(result):
    return [(point["limit"], point["value"]) for point in result["sweep"]]


@pytest.mark.parametrize(
    ("options", "sweep", "rule", "limits"),
    [
        ((), "cost=40000:160000:60000", "cost <= {}", (40000, 100000, 160000)),
        (
            ("--capacity", "cost=50000"),
            "Cost=160000:40000:60000",
            "cost <= {}",
            (160000, 100000, 40000),
        ),
        (("--capacity", "50000"), "cost=4e4:1e5:6e4", "cost <= {}", (40000, 100000)),
        (("--rule", "1 <= staff <= 3"), "staff=1.25:2.5:1.25", "1 <= staff <= {}", (1.25, 2.5)),
        (("--rule", "count = 2"), "count=1:3:1", "count = {}", (1, 2, 3)),
        (("--minimize", "--rule", "staff >= 1"), "staff=2:6:2", "staff >= {}", (2, 4, 6)),
        (("--minimize",), "staff>=2.125:6:2", "staff >= {}", ("2.1250", "4.1250")),
    ],
)
def test_a_sweep_of_a_table_gives_what_separate_runs_do(options, sweep, rule, limits):
    sense = [option for option in options if option == "--minimize"]
    apart = [solve(PROJECTS, *sense, "--rule", rule.format(limit))["value"] for limit in limits]
    result = solve(PROJECTS, *options, "--sweep", sweep)
    assert swept(result) == list(zip(map(Decimal, limits), apart, strict=True))


def test_the_result_keeps_its_stated_limit_or_else_gets_the_loosest(tmp_path):
    sweep = ("--sweep", "cost=100000:300000:100000")
    assert solve(PROJECTS, "--capacity", "cost=200000", *sweep)["value"] == 434500
    assert solve(PROJECTS, *sweep, "--output", tmp_path / "r.json")["value"] == 641900
    assert run("verify", PROJECTS, tmp_path / "r.json").returncode == 0


def test_a_group_rule_is_swept_for_all_groups_or_for_one():
    rules = ("--capacity", "cost=200000", "--rule", "count[region] <= 9")
    for name in ("count[region]", "count[Region=north]"):
        apart = [solve(CAPITAL, *rules, "--rule", f"{name} <= {n}")["value"] for n in (2, 3)]
        assert swept(solve(CAPITAL, *rules, "--sweep", f"{name}=2:3:1")) == [
            (2, apart[0]),
            (3, apart[1]),
        ]


@pytest.mark.parametrize("name", ["", "capacity=", "weight=", "1="])
def test_a_plain_files_only_capacity_needs_no_name(name):
    apart = [(limit, solve(SMALL, "--capacity", limit)["value"]) for limit in (0, 700, 1400)]
    assert swept(solve(SMALL, "--sweep", f"{name}0:1500:700")) == apart


def test_a_rule_that_is_swept_by_its_number_is_called_so():
    assert solve(SMALL, "--sweep", "1=0:1:1")["sweep_name"] == "rule 1"


def test_bounds_that_a_rule_gave_do_not_outlast_its_limit(tmp_path):
    path = save(
        tmp_path,
        "Maximize\n v: 3 a + 2 b\nst\n room: 2 a + b <= 3\n a - b >= 0\nGeneral\n a b\nEnd\n",
    )
    assert swept(solve(path, "--sweep", "room=3:300:297")) == [(3, 5), (300, 500)]


def test_an_infeasible_model_still_has_its_sweep():
    done = run(
        "solve",
        PROJECTS,
        "--capacity",
        "cost=9000",
        "--rule",
        "count >= 4",
        "--json",
        "--sweep",
        "cost=9000:17000:8000",
        "--explain",
    )
    result = parse(done.stdout)
    assert (done.returncode, result["status"]) == (3, "infeasible")
    assert [point["status"] for point in result["sweep"]] == ["infeasible", "optimal"]
    assert {entry["status"] for entry in result["explain"]} == {"infeasible"}


def test_an_item_is_forced_into_whichever_knapsack_suits(tmp_path):
    items = save(tmp_path, "name,value,weight\na,10,4\nb,9,4\nc,3,5\nd,50,6\n", "items.csv")
    bags = save(tmp_path, "name,weight\nsmall,4\nlarge,5\n", "bags.csv")
    result = solve(items, "--knapsacks", bags, "--explain")
    assert [entry["value"] for entry in result["explain"]] == [12, 13, 13, None]


def test_copies_that_exclude_each_other_show_no_helper_item(tmp_path):
    table = "name,value,weight,quantity,excludes\na,5,2,3,b\nb,4,2,3,\n"
    result = solve(
        save(tmp_path, table, "t.csv"), "--capacity", 6, "--explain", "--sweep", "weight=2:4:2"
    )
    assert [entry["changes"]["names"] for entry in result["explain"]] == [["a", "b"]] * 2
    assert [(point["names"], point["counts"]) for point in result["sweep"]] == [
        (["a"], [1]),
        (["a"], [2]),
    ]


def test_a_better_solution_that_a_question_finds_becomes_the_result(tmp_path):
    dice = random.Random(3)
    weights = [dice.randint(20, 99) for _ in range(40)]
    rows = [(weights, f"<= {sum(weights) // 2}")]
    path = save(tmp_path, binary_model("Maximize", [w + dice.randint(0, 9) for w in weights], rows))
    poor = ("--method", "classic", "--rcl", 40, "--iterations", 1, "--best", 1)
    result = solve(path, *poor, "--explain", "--output", tmp_path / "r.json")
    assert solve(path, *poor)["value"] < result["value"] == solve(path)["value"]
    assert result["best"][0]["items"] == result["items"]
    assert all(entry["loss"] >= 0 for entry in result["explain"])
    assert [e["item"] for e in result["explain"] if e["taken"]] == result["items"]
    assert run("verify", path, tmp_path / "r.json").returncode == 0


def test_answers_do_not_depend_on_the_threads():
    options = (SMALL, "--sweep", "100:3000:100", "--explain")
    one, three = (solve(*options, "--threads", threads) for threads in (1, 3))
    assert (one["sweep"], one["explain"]) == (three["sweep"], three["explain"])


def test_unproved_answers_say_so_and_keep_their_order():
    result = solve(MATRIX, "--sweep", "1=30000:60000:10000", "--time-limit", 1.5)
    points = [point for point in result["sweep"] if point["value"] is not None]
    assert points and all(p["status"] == "feasible" for p in points[-1:])
    assert [p["value"] for p in points] == sorted(p["value"] for p in points)
    assert all(p["bound"] is None or p["value"] <= p["bound"] for p in points)


def test_a_signal_during_the_questions_keeps_the_result():
    words = command("solve", MATRIX, "--target", 1, "--time-limit", 100, "--explain", "--json")
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        assert any("what-ifs" in line for line in job.stderr)
        job.send_signal(signal.SIGINT)
        result = parse(job.stdout.read())
    assert job.returncode == 0 and result["value"] > 0 and len(result["explain"]) == 500
    assert "unknown" in {entry["status"] for entry in result["explain"]}
    assert result["stop"] == "signal"


def test_csv_has_the_sweep_or_the_explanations(tmp_path):
    table = save(tmp_path, "name,value,cost\n=1+1,5,2\nb,4,2\n", "t.csv")

    def rows(*options):
        solve(table, "--capacity", 2, *options, "--output", tmp_path / "r.csv")
        return list(csv.reader(io.StringIO((tmp_path / "r.csv").read_text())))[1:]

    assert rows("--sweep", "cost=1:4:3") == [
        ["1", "optimal", "0", "0", ""],
        ["4", "optimal", "9", "9", "'=1+1; b"],
    ]
    assert rows("--explain")[1] == ["2", "b", "0", "optimal", "4", "4", "1", "b", "'=1+1"]


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        (("--sweep", "cost=1:5"), "NAME=FROM:TO:STEP"),
        (("--sweep", "cost=1,000:5,000:1"), "plain numbers"),
        (("--sweep", "cost=1:5:0"), "never leads"),
        (("--sweep", "cost=1:5:-1"), "never leads"),
        (("--sweep", "cost=0:1e9:1"), "over the limit of 10000"),
        (("--sweep", "cots=1:5:1"), 'no column "cots"'),
        (("--sweep", "7=1:5:1"), "from 1 to 1"),
        (("--plot", "p.svg"), "--plot needs --sweep"),
        (("--sweep", "cost=1:5:1", "--plot", "p.png"), "end the name in .svg"),
        (("--sweep", "cost=1:5:1", "--explain", "--output", "r.csv"), "holds only one of"),
    ],
)
def test_bad_questions_are_refused(options, phrase):
    assert_refused(run("solve", PROJECTS, "--capacity", "cost=9000", *options), phrase)
