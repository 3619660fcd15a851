"""The commands that the manual shows after a $ print the lines that it shows, in that order."""

import os
import re
from pathlib import Path

import pytest
from program import MOCHILA, ROOT, execute

SESSION = re.compile(r"^    \$ ((?:.*\\\n)*.*)\n((?:    (?!\$ ).*\n)*)", re.M)
FOLDERS = {
    "README.md": ROOT,
    "docs/pairs.md": ROOT,
    "docs/what-if.md": ROOT,
    "docs/rules.md": ROOT / "instances/rules",
}


@pytest.mark.parametrize("page", FOLDERS)
def test_a_page_shows_what_its_commands_print(page):
    sessions = SESSION.findall((ROOT / page).read_text())
    path = {"PATH": f"{Path(MOCHILA).parent}:{os.environ['PATH']}"}
    assert sessions
    for command, shown in sessions:
        done = execute(["sh", "-c", command], env=path, cwd=FOLDERS[page])
        printed = iter((done.stdout + done.stderr).splitlines())
        assert shown, command
        for line in shown.splitlines():
            assert line[4:] in printed, f"{command}\n{done.stdout}{done.stderr}"
