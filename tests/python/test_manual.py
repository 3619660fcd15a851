"""The examples that the manual shows after >>> give what it shows."""

import doctest
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "python/mochila/__init__.py"])
def test_a_page_shows_what_its_examples_give(page):
    Path("instances").symlink_to(ROOT / "instances")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    outcome = doctest.testfile(str(ROOT / page), module_relative=False, optionflags=flags)
    assert outcome.attempted > 0 and outcome.failed == 0
