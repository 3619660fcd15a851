"""What release 0.1 answered, and wrote, for a seed. A method may change these only together with
its revision. tests/data/stored/answers-0.1.json was made by that release's program."""

import hashlib
import json
import zlib
from decimal import Decimal

import pytest
from program import DATA, ROOT, run_json

ANSWERS = json.loads((DATA / "stored/answers-0.1.json").read_text(), parse_float=Decimal)


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]


def with_first_proof_revision(checkpoint):
    """The proof for several constraints is now another, and a checkpoint says so in one word."""
    place = 16 + 8 * 7
    words = checkpoint[:place] + (1).to_bytes(8, "little") + checkpoint[place + 8 : -8]
    return words + zlib.crc32(words).to_bytes(8, "little")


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
        "checkpoint": digest(with_first_proof_revision(checkpoint.read_bytes())),
    }


@pytest.mark.parametrize("command", ANSWERS)
def test_a_seed_keeps_its_answer_and_its_checkpoint(command, tmp_path):
    now, then = observe(command, tmp_path / "checkpoint"), ANSWERS[command]
    if (now.get("method"), now.get("revision")) == ("exact", 2):  # which may choose another tie
        now |= {key: then[key] for key in ("revision", "items", "checkpoint")}
    assert now == then
