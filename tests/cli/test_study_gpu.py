import pytest
from program import LARGE, has_gpu, needs_mpi
from test_study import QUICK, column, read_csv, study

pytestmark = pytest.mark.skipif(not has_gpu(), reason="no GPU")


def test_every_launch_shape_gives_the_cpus_values(tmp_path):
    shapes = ("--shapes", "16x4", "--blocks", "8,32", "--block-size", 64)
    _, runs = study(tmp_path, LARGE, "--backend", "cuda,serial", *shapes, *QUICK)
    assert len({(row["seed"], row["value"], row["best_iteration"]) for row in runs}) == 3
    summary = read_csv(tmp_path / "summary.csv")
    assert column(summary, "blocks") == [16, 8, 32, 0] and set(column(summary, "baseline")) == {4}
    assert '"gpus": 1' in (tmp_path / "study.json").read_text()


@needs_mpi
def test_ranks_that_share_a_card_are_pointed_out(tmp_path):
    one_card = {"CUDA_VISIBLE_DEVICES": "0"}
    done, runs = study(tmp_path, LARGE, "--backend", "cuda", *QUICK, ranks=2, env=one_card)
    assert {(row["ranks"], row["oversubscribed"]) for row in runs} == {("1", "0"), ("2", "1")}
    assert "ranks share a GPU" in done.stderr
