"""Questions spread over ranks."""

import pytest
from models import save
from program import MATRIX, ROOT, assert_refused, needs_mpi, run, solve

pytestmark = needs_mpi

CAPITAL = ROOT / "instances/rules/capital.xlsx"


@pytest.mark.parametrize("ranks", [2, 3])
def test_any_ranks_give_the_same_answers(ranks, tmp_path):
    pairs = save(tmp_path, "a,b,value\nMetering,Heat pump,9000.5\n", "pairs.csv")
    options = (CAPITAL, "--rule", "staff <= 12", "--pairs", pairs, "--explain")
    options += ("--sweep", "staff=2:14:0.5")
    alone, together = solve(*options), solve(*options, ranks=ranks)
    assert (alone["sweep"], alone["explain"]) == (together["sweep"], together["explain"])
    assert len({point["value"] for point in alone["sweep"]}) > 5


def test_hard_questions_get_all_ranks_in_turn():
    result = solve(MATRIX, "--sweep", "1=50000:60000:10000", "--time-limit", 4, ranks=2)
    assert [point["status"] for point in result["sweep"]] == ["feasible"] * 2


def test_a_name_that_only_the_master_can_judge_stops_every_rank():
    assert_refused(run("solve", MATRIX, "--sweep", "cost=1:2:1", ranks=2), "no rule is called")
