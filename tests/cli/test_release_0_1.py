"""What release 0.1 answered, and wrote, for a seed. A method may change these only together with
its revision. tests/data/stored/answers-0.1.json was made by that release's program."""

import hashlib
import json
from decimal import Decimal

import pytest
from program import DATA, ROOT, run_json

ANSWERS = json.loads((DATA / "stored/answers-0.1.json").read_text(), parse_float=Decimal)


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]


def observe(command, checkpoint):
    words = command.split()
    saves = ("--checkpoint", checkpoint) if words[0] == "solve" else ()
    result = run_json(*words, *saves, cwd=ROOT)
    if not saves:
        return {"front": digest(repr((result["front"], result["solutions"])).encode())}
    keys = ("value", "bound", "stop", "method", "revision", "settings", "best_iteration")
    return {key: result[key] for key in keys} | {
        "items": digest(repr((result["items"], result.get("counts"))).encode()),
        "moves": result.get("moves"),
        "checkpoint": digest(checkpoint.read_bytes()),
    }


@pytest.mark.parametrize("command", ANSWERS)
def test_a_seed_keeps_its_answer_and_its_checkpoint(command, tmp_path):
    assert observe(command, tmp_path / "checkpoint") == ANSWERS[command]
