"""Extra checks on the public benchmark files, where a copy lies beside the checkout."""

from decimal import Decimal

import pytest
from program import PUBLIC, classic, generate, read_table, solve

if not PUBLIC.is_dir():
    pytest.skip("no copy of the public benchmark data", allow_module_level=True)

OPTIMA = read_table(PUBLIC / "kp/optima.tsv")
PLAIN = [row for row in OPTIMA if row["file"].startswith(("large_scale", "low-dimensional"))]


@pytest.mark.parametrize("row", PLAIN, ids=lambda row: row["instance"])
def test_distributed_files_are_read_and_bracketed(row):
    result, optimum = classic(PUBLIC / "kp" / row["file"]), Decimal(row["value"])
    assert result["instance"]["items"] == int(row["n"])
    assert optimum * Decimal("0.97") <= result["value"] <= optimum <= result["bound"]


@pytest.mark.parametrize("path", sorted(PUBLIC.glob("kp/large_scale/*")), ids=lambda p: p.name)
def test_the_generator_rebuilds_the_distributed_files(path, tmp_path):
    rebuilt = generate(tmp_path / "a", *path.name.split("_")[1:])
    assert solve(rebuilt)["instance"]["hash"] == solve(path)["instance"]["hash"]
