"""scripts/check_structure.py, on small trees of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_structure.py"


def faults(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    run = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)
    assert run.returncode == (1 if run.stderr else 0)
    return run.stderr.splitlines()


def test_a_sound_tree_passes(tmp_path):
    files = {
        "cli/main.c": '#include "san/space/a.h"\n#include <stdio.h>\nstruct a *declared;',
        "san/space/a.c": '#include "san/space/a.h"\n#include "san/language/b.h"\nenum { N };',
        "san/space/a.h": "struct a { int n; };",
        "san/language/b.h": '/*\n#include "san/space/a.h"\nstruct a {}; */ char *s = "struct a {";',
    }
    assert faults(tmp_path, files) == []


@pytest.mark.parametrize(
    ("folder", "other"),
    [
        ("core", "io"),
        ("pareto", "san"),
        ("pareto", "san/language"),
        ("san/solvers", "pareto"),
        ("san/language", "san/space"),
        ("san/solvers", "san"),
    ],
)
def test_an_include_must_go_down(tmp_path, folder, other):
    files = {f"{folder}/a.c": f'/*\n*/\n#include "{other}/b.h"', f"{other}/b.h": ""}
    assert faults(tmp_path, files) == [
        f"{folder}/a.c:3: includes {other}/b.h, but {other} is not below {folder}"
    ]


def test_a_new_folder_needs_a_layer(tmp_path):
    assert faults(tmp_path, {"extra/a.c": ""}) == ["extra: is in no layer"]


def test_a_ring_through_sources_and_headers_is_reported_once(tmp_path):
    files = {
        "io/a.c": '#include "io/b.h"',
        "io/a.h": "",
        "io/b.h": '#include "c.h"',
        "io/c.c": '#include "io/a.h"',
        "io/c.h": "",
    }
    assert faults(tmp_path, files) == [
        "cycle: io/a.c:1 includes io/b.h, io/b.h:1 includes io/c.h, io/c.c:1 includes io/a.h"
    ]


def test_a_tag_has_one_meaning_whatever_its_kind(tmp_path):
    files = {"core/a.h": "struct task {\n};", "io/b.cu": "\nenum task\n{ A };"}
    assert faults(tmp_path, files) == [
        "the tag task is defined more than once: core/a.h:1, io/b.cu:2"
    ]
