#!/usr/bin/env python3
"""Checks that includes go down the layers, that no modules include each other in a ring, and that
each struct, union or enum tag is defined once. A module is a source with its header."""

import argparse
import os
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# From the top down. A file belongs to the deepest of these folders that holds it, and may include
# from that folder and from lower layers. Folders that share a layer do not include each other.
LAYERS = (
    ("manual",),
    ("cli",),
    ("api",),
    ("study",),
    ("pareto", "san"),
    ("san/solvers",),
    ("san/space",),
    ("san/language",),
    ("report",),
    ("whatif",),
    ("master",),
    ("worker",),
    ("methods",),
    ("session",),
    ("backends",),
    ("comm",),
    ("io",),
    ("presolve",),
    ("core",),
)
DEPTHS = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}

SRC = Path(__file__).resolve().parents[1] / "src"
SUFFIXES = {".c", ".h", ".cpp", ".cu", ".cuh"}
COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.M)
DEFINITION = re.compile(r"\b(?:struct|union|enum)\s+(?:__attribute__\s*\(\(.*?\)\)\s*)?(\w+)\s*\{")

Sources = dict[Path, str]


class Include(NamedTuple):
    source: Path
    line: int
    header: Path


def blanked(text: str, literals: bool) -> str:
    """Without comments, and perhaps without literals, but with every line in its place."""

    def blank(match: re.Match[str]) -> str:
        return " " + "\n" * match[0].count("\n") if literals or match[0][0] == "/" else match[0]

    return COMMENT_OR_LITERAL.sub(blank, text)


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def find_includes(sources: Sources) -> Iterator[Include]:
    """Those of the tree's own files. Like the compiler, it looks beside the source first."""
    for source, text in sources.items():
        for match in INCLUDE.finditer(blanked(text, literals=False)):
            places = [Path(os.path.normpath(source.parent / match[1])), Path(match[1])]
            if found := [place for place in places if place in sources]:
                yield Include(source, line_of(match), found[0])


def folder_of(path: Path) -> str | None:
    return next((str(parent) for parent in path.parents if str(parent) in DEPTHS), None)


def may_include(folder: str, other: str) -> bool:
    top, other_top = folder.split("/")[0], other.split("/")[0]
    if top != other_top:
        return DEPTHS[top] < DEPTHS[other_top]
    return DEPTHS[folder] <= DEPTHS[other]


def check_layers(sources: Sources, includes: list[Include]) -> Iterator[str]:
    for name in sorted({path.parts[0] for path in sources if not folder_of(path)}):
        yield f"{name}: is in no layer"
    for source, line, header in includes:
        folder, other = folder_of(source), folder_of(header)
        if folder and other and not may_include(folder, other):
            yield f"{source}:{line}: includes {header}, but {other} is not below {folder}"


def shortest_ring(uses: dict[Path, list[Include]], start: Path) -> list[Include]:
    """The includes that lead from a module back to it, or none."""
    queue: deque[tuple[Path, list[Include]]] = deque([(start, [])])
    seen = {start}
    while queue:
        module, path = queue.popleft()
        for include in uses.get(module, []):
            used = include.header.with_suffix("")
            if used == start:
                return [*path, include]
            if used not in seen:
                seen.add(used)
                queue.append((used, [*path, include]))
    return []


def check_cycles(includes: list[Include]) -> Iterator[str]:
    """Every module that is in some ring is in one that is reported."""
    uses: dict[Path, list[Include]] = defaultdict(list)
    for include in includes:
        if include.source.with_suffix("") != include.header.with_suffix(""):
            uses[include.source.with_suffix("")].append(include)
    reported: set[Path] = set()
    for module in uses:
        if module not in reported and (ring := shortest_ring(uses, module)):
            reported.update(include.source.with_suffix("") for include in ring)
            steps = (f"{source}:{line} includes {header}" for source, line, header in ring)
            yield "cycle: " + ", ".join(steps)


def check_tags(sources: Sources) -> Iterator[str]:
    places: dict[str, list[str]] = defaultdict(list)
    for source, text in sources.items():
        for match in DEFINITION.finditer(blanked(text, literals=True)):
            places[match[1]].append(f"{source}:{line_of(match)}")
    for tag, found in sorted(places.items()):
        if len(found) > 1:
            yield f"the tag {tag} is defined more than once: {', '.join(found)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=SRC)
    root = parser.parse_args().root
    paths = sorted(path for path in root.rglob("*") if path.suffix in SUFFIXES)
    if not paths:
        parser.error(f"{root} holds no sources")
    sources = {path.relative_to(root): path.read_text(encoding="utf-8") for path in paths}
    includes = list(find_includes(sources))
    faults = [*check_layers(sources, includes), *check_cycles(includes), *check_tags(sources)]
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main()
