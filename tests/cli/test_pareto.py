import csv
import gzip
import itertools
import math
import shutil
import signal
import subprocess
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from program import (
    DATA,
    PUBLIC,
    ROOT,
    SANITIZED,
    SMALL,
    assert_refused,
    command,
    has_gpu,
    parse,
    read_table,
    run,
    run_json,
)

EIGHT = DATA / "pareto/eight"
FRONT = [[232, 227], [204, 244], [193, 269], [157, 270]]  # by trying every subset
ITEMS = [[1, 2, 3, 5], [1, 2, 4, 5], [1, 2, 5, 7], [2, 4, 5, 7]]
TABLE = ("--value-column", "comfort", "--value-column", "safety", "--capacity", 193)
COSTS = DATA / "pareto/costs.csv"
HUNDRED = ROOT / "instances/three-objectives_100"
EMO = PUBLIC / "emo"

needs_public = pytest.mark.skipif(not EMO.is_dir(), reason="no public data in ../shared/data")
optimised = pytest.mark.skipif(SANITIZED, reason="runs in the optimised build")
needs_gnuplot = pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")


def pareto(*arguments, **options):
    return run_json("pareto", *arguments, **options)


def changed(folder, layout, old, new):
    text = EIGHT.with_suffix(f".{layout}").read_text()
    assert old in text
    path = folder / "changed"
    path.write_text(text.replace(old, new, 1))
    return path


@pytest.mark.parametrize("layout", ["mobkp", "voptlib", "zitzler-thiele", "csv"])
def test_every_layout_gives_the_whole_front(layout):
    path, options = EIGHT.with_suffix(f".{layout}"), TABLE if layout == "csv" else ()
    as_saved = "\ufeff" + path.read_text().replace("\n", "\r\n")
    for result in (
        pareto(path, *options),
        pareto("-", *options, stdin=as_saved.encode("utf-16-le")),
    ):
        assert (result["front"], result["solutions"]) == (FRONT, ITEMS)
        assert (result["stop"], result["problem"]["format"]) == ("proof", layout)
        assert result["hypervolume"] == 232 * 227 + 204 * 17 + 193 * 25 + 157
        assert result["igd"] == (0 if layout == "mobkp" else None)


def test_a_table_keeps_its_decimals_signs_and_text(tmp_path):
    table, saved = tmp_path / "plans.csv", tmp_path / "front.csv"
    table.write_text('name;weight;=gain;risk\n"=1+1";1;0,1;-2\n"b ""x""";1;0,2;-0,25\nc;5;9;9\n')
    options = ("--value-column", "=gain", "--value-column", "risk", "--capacity", 2)
    result = pareto(table, *options, "--output", saved)
    assert result["front"] == parse("[[0.3, -2.25], [0.2, -0.25], [0, 0]]")
    assert result["item_names"] == ["=1+1", 'b "x"', "c"]
    assert result["problem"]["objective_names"] == ["=gain", "risk"]
    assert list(csv.reader(saved.read_text().splitlines())) == [
        ["'=gain", "risk", "items", "names"],
        ["0.3", "-2.25", "1 2", '\'=1+1; b "x"'],
        ["0.2", "-0.25", "2", 'b "x"'],
        ["0", "0", "", ""],
    ]
    assert pareto(table, *options, "--reference", saved)["igd"] == 0
    assert result["hypervolume_from"] == parse("[0, -2.25]")
    assert float(result["hypervolume"]) == pytest.approx(0.2 * 2)


def cheapest_plans():
    """The front of COSTS within 12, by trying every subset."""
    rows = [(int(row["profit"]), int(row["cost"])) for row in csv.DictReader(COSTS.open())]
    subsets = itertools.product(*([(0, 0), row] for row in rows))
    plans = {tuple(map(sum, zip(*subset, strict=True))) for subset in subsets}
    plans = [plan for plan in plans if plan[1] <= 12]
    best = [[p, c] for p, c in plans if sum(q >= p and d <= c for q, d in plans) == 1]
    return sorted(best, reverse=True)


@pytest.mark.parametrize(
    "words",
    [
        "--value-column profit --value-column cost --weight-column cost --minimize cost",
        "--maximize profit --minimize cost",
        "--value-column 2 --value-column COST --minimize 3 --maximize profit",
        "--minimize=cost --value-column profit --method nsga3",
    ],
)
def test_a_cost_is_minimised_and_can_be_the_weight_too(words):
    result = pareto(COSTS, *words.split(), "--capacity", 12)
    assert result["front"] == cheapest_plans() and len(result["front"]) == 13
    assert (result["problem"]["sense"], result["problem"]["senses"]) == ("mixed", ["max", "min"])
    assert result["hypervolume_from"] == [0, 22]
    best = {cost: profit for profit, cost in cheapest_plans()}
    assert result["hypervolume"] == sum(best[min(cost, 12)] for cost in range(22))
    uses = [(column["title"], column["use"]) for column in result["problem"]["columns"]]
    assert uses == [("name", "name"), ("profit", "value"), ("cost", "value"), ("cost", "weight")]


def test_a_minimised_objective_keeps_its_sign_everywhere(tmp_path):
    saved, bare = tmp_path / "front.csv", tmp_path / "front.txt"
    words = (COSTS, "--minimize", "cost", "--maximize", "profit", "--capacity", "cost=12")
    plans = [[cost, profit] for profit, cost in reversed(cheapest_plans())]
    text = run("pareto", *words, "--output", saved, "--hypervolume-from", "2,0").stdout
    assert "cost minimised, profit maximised" in text and "hypervolume  9 from (2, 0)" in text
    assert [list(map(int, row[:2])) for row in list(csv.reader(saved.open()))[1:]] == plans
    bare.write_text("".join(f"{cost} {profit}\n" for cost, profit in plans))
    for reference in (saved, bare):
        result = pareto(*words, "--reference", reference, "--hypervolume-from", "nadir-1")
        assert (result["igd"], result["hypervolume_from"]) == (0, [13, -1])
        assert result["hypervolume"] == sum(profit + 1 for _, profit in plans)
        assert result["reference"]["hypervolume"] == result["hypervolume"]


@pytest.mark.parametrize("title", ["cost", "Total cost (USD)", "unitCost", "peso_kg", "Expenses"])
def test_a_cost_is_not_maximised_unasked(title):
    def table(sign):
        return f"gain,{title},size\n5,{sign}2,1\n3,{sign}1,1\n".encode()

    words = ("-", "--value-column", "gain", "--value-column", title)
    words += ("--weight-column", "size", "--capacity", 1)
    assert_refused(run("pareto", *words, stdin=table("")), f'--minimize "{title}"', "--maximize")
    assert pareto(*words, "--maximize", title, stdin=table(""))["front"] == [[5, 2]]
    assert pareto(*words, stdin=table("-"))["front"] == [[5, -2], [3, -1], [0, 0]]


@pytest.mark.parametrize("layout", ["table", "mobkp"])
def test_float_noise_is_dropped_and_recorded(layout):
    rows = "110.00000000000001 1 2\n220.00000000000003 3.0000000000000004 4\n"
    text = ("weight a b\n" if layout == "table" else "2 2\n330\n") + rows
    words = ("--maximize", "a", "--maximize", "b", "--capacity", 330) if layout == "table" else ()
    result = pareto("-", *words, stdin=text.encode())
    assert (result["front"], result["problem"]["float_noise"]) == ([[4, 6]], 3)
    noisy_b = text.replace(" 4\n", " 4.000000000000001\n")
    assert pareto("-", *words, stdin=noisy_b.encode())["problem"]["float_noise"] == 4


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_script_s_decimals_are_rounded_to_fit(sign):
    words = ("pareto", "-", "--value-column", "a", "--value-column", "b", "--capacity", 1)
    table = f"a,b,weight\n0.30000000000000006,9,1\n60,{sign}60,1\n1,0.10000000000000004,2\n"
    result = run_json(*words, "--decimals", "exact", "--quiet", stdin=table.encode())
    lesser = ", [0.3000000000000001, 9]" if sign else ""
    assert result["front"] == parse(f"[[60, {sign}60]{lesser}]")
    assert result["problem"]["rounded"]
    assert_refused(run(*words, "--decimals", 17, stdin=table.encode()), "past 62 bits")


def test_a_long_list_of_items_is_written_whole():
    worth = [item % 7 != 0 for item in range(1, 20002)]
    text = f"{len(worth)} 2\n99999\n" + "".join(f"1 {int(w)} {int(w)}\n" for w in worth)
    result = pareto("-", "--time-limit", "1e-9", stdin=text.encode())
    assert result["solutions"] == [[item for item, w in enumerate(worth, 1) if w]]


def test_the_volume_from_the_nadir_is_right_past_53_bits():
    text = f"2 2\n1\n1 {2**60 + 3} {2**60}\n1 {2**60} {2**60 + 5}\n"
    result = pareto("-", "--hypervolume-from", "nadir-1", stdin=text.encode())
    assert result["hypervolume"] == 4 + 5


def test_a_larger_front_is_feasible_undominated_and_capped():
    numbers = [list(map(int, line.split())) for line in HUNDRED.read_text().splitlines()]
    done = run("pareto", HUNDRED, "--generations", 4, "--population", 150, "--json")
    result = parse(done.stdout)
    assert "thinned to fit --population 150" in done.stderr
    assert (result["stop"], result["generations"]) == ("generations", 4)
    assert 75 < len(result["front"]) <= 150
    for point, items in zip(result["front"], result["solutions"], strict=True):
        weight, *values = map(sum, zip(*(numbers[item + 1] for item in items), strict=True))
        assert weight <= numbers[1][0] and values == point
        assert sum(all(map(int.__ge__, other, point)) for other in result["front"]) == 1


@pytest.mark.parametrize("method", ["nsga3", "moead", "hype", "rvea"])
def test_each_method_reaches_the_sphere_of_dtlz2(method):
    samples = ("--samples", 1500) if method == "hype" else ()
    result = pareto("--problem", "dtlz2", "--method", method, "--generations", 150, *samples)
    assert result["igd"] < (0.11 if method == "hype" else 0.06)
    assert 0.68 < result["hypervolume"] < 1.1**3 - math.pi / 6
    for point, x in zip(result["front"], result["solutions"], strict=True):
        radius = 1 + sum((float(value) - 0.5) ** 2 for value in x[2:])
        assert len(x) == 12 and math.hypot(*point) == pytest.approx(radius, abs=1e-7)
        assert float(point[2]) == pytest.approx(radius * math.sin(float(x[0]) * math.pi / 2))


def test_a_seed_repeats_and_every_output_agrees(tmp_path):
    words = ("pareto", "--problem", "lsmop9", "--objectives", 2, "--generations", 5)
    result = run_json(*words, "--output", tmp_path / "r.json.gz")
    assert parse(gzip.decompress((tmp_path / "r.json.gz").read_bytes())) == result
    header, *rows = csv.reader(run(*words, "--csv", "--backend", "serial").stdout.splitlines())
    assert header == ["f1", "f2", *(f"x{i}" for i in range(1, 201))]
    expected = [f + x for f, x in zip(result["front"], result["solutions"], strict=True)]
    assert [list(map(Decimal, row)) for row in rows] == expected
    other = run_json(*words, "--seed", 2, "--front-only")
    assert other["front"] != result["front"] and other["solutions"] is None
    assert f"{len(rows)} points in 2 objectives, all minimised" in run(*words).stdout


@optimised
def test_an_estimate_is_labelled():
    words = ("--problem", "dtlz2", "--objectives", 15, "--population", 300, "--generations", 1)
    result = pareto(*words, "--hypervolume-from", "nadir-1")
    assert result["hypervolume_kind"] == "estimate"
    assert 0 < result["hypervolume_error"] < result["hypervolume"] / 100


def test_neighbourhoods_do_not_grow_with_the_population():
    words = ("--problem", "dtlz1", "--method", "moead", "--generations", 1, "--front-only")
    assert pareto(*words)["settings"] == {"population": 91, "neighbours": 10}
    assert pareto(*words, "--population", 2000)["settings"]["neighbours"] == 128


@pytest.mark.parametrize(
    "text",
    [
        "232 227\n204\t244\n\n193  269\n157 270",
        "# known\nf1,f2\n232, 227\n204,244\n1.93e2,269\n157,270,\n",
        'note,F2,f1\n"a, b",227,232\n,244,204\n7,269,193\nc,270,157\n',
        'Front of 2024\n"a";"b"\n"232";"227"\n204;244\n;\n193;269\n157;270\n',
        "# f2 f1\n227 232\n#1 2\n244 204\n269 193\n#the end\n270 157\n",
        "rank,f1,f2\n-,kg,(USD)\n#1,232,227\n#N/A,204,244\n#3,193,269\n#4,157,270\n",
        "232,000;227,000\n204,000;244,000\n193,000;269,000\n157,000;270,000\n",
        "232.000 227.000\n204.000 244.000\n193.000 269.000\n157.000 270.000\n",
        "a note\tf1\tf2\n\t232,0\t227\nb c\t204\t244\n\t193\t269\n\t157\t270\n",
        "232,227\nf1,f2\n204,244\n193,269\nf1,f2\n157,270\n",
        "# f1 and f2 of run 7\n,232,\t227.0\n,204,\t244\n# 1,2\n,193,\t269\n,157,\t270\n",
        pytest.param(f"f1,f2,x,y\n232,227,1,{'2 ' * 10**6}\n204,244\n193,269\n157,270", id="long"),
    ],
)
def test_a_reference_as_people_save_it(tmp_path, text):
    (tmp_path / "front").write_text(text)
    words = ("--reference", tmp_path / "front", "--hypervolume-from", "nadir-1")
    result = pareto(EIGHT.with_suffix(".voptlib"), *words)
    assert (result["igd"], result["reference"]["points"]) == (0, 4)
    assert result["hypervolume_from"] == [156, 226]
    assert result["hypervolume"] == result["reference"]["hypervolume"] == 76 + 48 * 17 + 37 * 25 + 1


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("1 2\n3 4 5\n", "front:2: this point has 3 values"),
        ("a,b,c\n1,2,3\n", "front:2: this point has 3 values"),
        ("1,2\n#N/A,3\n", 'front:2: "#N/A" is not a number'),
        ("#N/A\t#N/A\n1\t2\n", 'front:1: "#N/A"'),
        ("f1;f2\n1;2\n#DIV/0!;3\n", 'front:3: "#DIV/0!"'),
        ("f1,f2\n,3\n1,2\n", "front:2: this point has 1 value"),
        (",3\n1,2\n", "front:1: this point has 1 value"),
        ("1 2\n#NV 3\n", 'front:2: "#NV"'),
        ("f1,f2\nn/a,n/a\n1,2\n", 'front:2: "n/a"'),
        ("name,f1,f2\na,1,2\nTotal,1,2\n", "front:3:"),
        ("120.000;5\n", "--reference-decimal-mark point or --reference-decimal-mark comma"),
        ("1 2\nnan 3\n", 'front:2: "nan"'),
        ("a b\n", "no point"),
        ("f2,gain\n227,232\n", 'front:1: "f2" is objective 2'),
    ],
)
def test_a_bad_reference_is_refused(tmp_path, text, phrase):
    (tmp_path / "front").write_text(text)
    assert_refused(run("pareto", f"{EIGHT}.mobkp", "--reference", tmp_path / "front"), phrase)


def test_a_reference_s_encoding_can_be_given(tmp_path):
    (tmp_path / "front").write_bytes("note;f1;f2\ncaf\xe9;232;227\n".encode("windows-1252"))
    words = (f"{EIGHT}.mobkp", "--reference", tmp_path / "front")
    assert_refused(run("pareto", *words), "front:2", "--reference-encoding windows-1252")
    assert pareto(*words, "--reference-encoding", "windows-1252")["igd"] == 0


@pytest.mark.parametrize(("mark", "nadir"), [("point", 120), ("comma", 120000)])
def test_a_reference_s_decimal_mark_can_be_given(tmp_path, mark, nadir):
    (tmp_path / "front").write_text("120.000;5\n")
    words = ("--reference", tmp_path / "front", "--reference-decimal-mark", mark)
    result = pareto(f"{EIGHT}.mobkp", *words, "--hypervolume-from", "nadir-1")
    assert result["hypervolume_from"] == [nadir - 1, 4]


@pytest.mark.parametrize(
    ("layout", "old", "new", "phrase"),
    [
        ("mobkp", "8 2", "8 1", "changed:1: there is one objective"),
        ("mobkp", "8 2", "9 2", "changed:11: item 9 of 9 has 1 numbers"),
        ("mobkp", "8 2", "7 2", "changed:10:"),
        ("mobkp", "8 2", "8 33", "limit of 32"),
        ("mobkp", "157 270\n", "", "ends after 3 of its 4 points"),
        ("voptlib", "\n8\n", "\n90000000\n", "the file ends before its last value"),
        ("voptlib", "\n193\n", "\n-193\n", "capacity -193 is negative"),
        ("zitzler-thiele", " item 3:", " item 4:", "changed:11: expected item 3"),
        ("zitzler-thiele", "weight: +2\n", "", 'expected "weight" for item 1 of knapsack 2'),
        ("zitzler-thiele", "profit: +", "profit: -5e18 #", "objective 1 add up past 62 bits"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, layout, old, new, phrase):
    assert_refused(run("pareto", changed(tmp_path, layout, old, new)), phrase)


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("", "either a FILE or --problem"),
        (f"{SMALL}", "for one objective, use mochila solve"),
        (f"{EIGHT}.csv --value-column safety", "two objectives or more"),
        (f"{COSTS} --value-column cost --minimize 3", "two objectives or more"),
        (f"{COSTS} --minimize cost --maximize 3", "both name"),
        (f"{COSTS} --maximize profit --minimize risk", '--minimize: there is no column "risk"'),
        (f"{EIGHT}.mobkp --format plain", "one of: csv, mobkp, voptlib, zitzler-thiele"),
        (f"{EIGHT}.mobkp --minimize 2", "do not apply to mobkp"),
        ("--problem dtlz2 --minimize 2", "for a table"),
        (f"{EIGHT}.mobkp --variables 5", "belong to --problem"),
        (f"{EIGHT}.mobkp --output {EIGHT}.mobkp", "would overwrite"),
        (f"{EIGHT}.mobkp --hypervolume-from 1,2,3", "2 numbers"),
        ("--problem dtlz2 --objectives 1", "one objective"),
        ("--problem dtlz8", "dtlz1 to dtlz7"),
        ("--problem dtlz2 --capacity 5", "is for a file"),
        ("--problem dtlz2 --method grasp", "for knapsacks"),
        ("--problem dtlz2 --objectives 8 --population 7", "at least 8 reference directions"),
        ("--problem lsmop1 --variables 10", "needs at least 27"),
        ("--problem dtlz2 --method moead --neighbours 92", "only 91 directions"),
        ("--problem dtlz2 --population 1e9 --variables 1e6", "of memory"),
        ("--problem dtlz2 --population 1e5 --memory-limit 1M --backend threads", "of memory"),
        ("--problem dtlz2 --plot front.png", ".svg"),
    ],
)
def test_bad_usage_is_refused(words, phrase):
    assert_refused(run("pareto", *words.split()), phrase)


def test_cuda_is_used_or_refused():
    words = ("pareto", "--problem", "dtlz2", "--generations", 3, "--backend")
    if has_gpu():
        assert run_json(*words, "cuda")["front"] == run_json(*words, "serial")["front"]
    else:
        assert_refused(run(*words, "cuda"), "--backend cuda")


@pytest.mark.parametrize("problem", [(HUNDRED,), ("--problem", "dtlz2", "--method", "rvea")])
def test_any_time_limit_gives_a_front(problem):
    for limit in ("1e-9", "0.1"):
        result = pareto(*problem, "--time-limit", limit, "--front-only")
        assert result["stop"] == "time" and result["front"]
        assert result["seconds"]["total"] >= Decimal(limit)


@optimised
@pytest.mark.parametrize("method", ["nsga3", "moead", "hype", "rvea"])
def test_a_limit_does_not_wait_for_a_long_generation(method):
    words = ("--problem", "dtlz2", "--objectives", 6, "--population", "5e5", "--threads", 1)
    result = pareto(*words, "--method", method, "--backend", "threads", "--time-limit", 0.2)
    assert (result["stop"], result["generations"]) == ("time", 0)
    for point, x in zip(result["front"], result["solutions"], strict=True):
        radius = 1 + sum((float(value) - 0.5) ** 2 for value in x[5:])
        assert math.hypot(*point) == pytest.approx(radius, abs=1e-7)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_progress_is_logged_and_a_signal_ends_the_run_with_a_front(number):
    words = command("pareto", HUNDRED, "--time-limit", 60, "--json", "--front-only", "--threads", 1)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"solutions" in process.stderr.readline()
        process.send_signal(number)
        result = parse(process.communicate()[0])
    assert (process.returncode, result["stop"]) == (0, "signal") and result["front"]


def texts_in(path):
    return [text.strip() for text in ElementTree.parse(path).getroot().itertext()]


@needs_gnuplot
def test_plots_are_drawn_and_titles_stay_text(tmp_path):
    plot, title = tmp_path / "front.svg", "`id` <a_b> & 'c'"
    for objectives in (3, 6):
        words = ("--problem", "dtlz2", "--objectives", objectives, "--generations", 2)
        pareto(*words, "--plot", plot)
        assert f"f{objectives}" in texts_in(plot)
    table = changed(tmp_path, "csv", "comfort", title)
    pareto(table, "--value-column", title, *TABLE[2:], "--plot", plot)
    assert title in texts_in(plot)


@needs_gnuplot
def test_a_plot_shows_a_cost_in_its_own_sign(tmp_path):
    plot = tmp_path / "front.svg"
    pareto(COSTS, "--maximize", "profit", "--minimize", "cost", "--capacity", 12, "--plot", plot)
    assert {"profit (max)", "cost (min)", "12"} <= set(texts_in(plot))
    assert not any(text.startswith("-") for text in texts_in(plot))


@needs_gnuplot
def test_a_closed_pipe_does_not_cost_the_plot(tmp_path):
    words = command("pareto", f"{EIGHT}.mobkp", "--plot", tmp_path / "front.svg")
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (tmp_path / "front.svg").exists()


def test_a_plot_without_gnuplot_is_refused_before_the_search(tmp_path):
    words = ("pareto", "--problem", "dtlz2", "--time-limit", 600, "--plot", tmp_path / "front.svg")
    assert_refused(run(*words, env={"PATH": str(tmp_path)}), "gnuplot")


@needs_public
@optimised
def test_hypervolumes_are_the_published_ones():
    for row in read_table(EMO / "hypervolume-goldens.tsv"):
        path = EMO / row["file"]
        instance = path.with_suffix(".dat" if path.suffix == ".min" else "")
        words = (path,) if path.suffix == ".in" else (instance, "--reference", path)
        result = pareto(*words, "--hypervolume-from", row["reference_kind"], "--time-limit", "1e-9")
        assert result["hypervolume_from"] == parse(f"[{row['reference']}]")
        assert result["reference"]["hypervolume_kind"] == "exact"
        found = float(result["reference"]["hypervolume"])
        assert found == pytest.approx(float(row["hypervolume"]), rel=1e-12)


@needs_public
@optimised
def test_public_fronts_are_found_whole():
    sack = EMO / "zitzler-thiele/knapsack.100.2"
    assert pareto(sack, "--reference", f"{sack}.front", "--generations", 25)["igd"] == 0
    assert pareto(EMO / "mobkp/random-4D-20_1.in")["igd"] == 0
