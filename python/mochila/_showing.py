"""A result in a terminal and in a notebook: a headline, and the first rows of a few tables."""

import html
from collections.abc import Iterable, Sequence
from itertools import islice

SHOWN_ROWS, SHOWN_CHARACTERS = 25, 60


def cell_text(cell: object) -> str:
    text = "" if cell is None else str(cell)
    shown = "".join(each if each.isprintable() else " " for each in text[:SHOWN_CHARACTERS])
    return shown + ("..." if len(text) > SHOWN_CHARACTERS else "")


class Section:
    """One with titles and no rows is left out, as is a column that is empty."""

    def __init__(
        self, heading: str, titles: Sequence[str] = (), rows: Iterable[Sequence[object]] = ()
    ) -> None:
        first_rows = list(islice(rows, SHOWN_ROWS + 1))
        self.heading = heading
        self.is_shown = bool(first_rows) or not titles
        self.is_cut = len(first_rows) > SHOWN_ROWS
        self.columns = [
            [title, *map(cell_text, cells)]
            for title, cells in zip(
                titles, zip(*first_rows[:SHOWN_ROWS], strict=True), strict=False
            )
            if any(cell is not None for cell in cells)
        ]

    @classmethod
    def of(cls, heading: str, records: Iterable[object], *fields: str) -> "Section":
        return cls(heading, fields, ([getattr(each, name) for name in fields] for each in records))


def as_text(sections: Iterable[Section]) -> str:
    lines = []
    for section in (section for section in sections if section.is_shown):
        lines.append(section.heading + (":" if section.columns else ""))
        padded = [[cell.rjust(max(map(len, cells))) for cell in cells] for cells in section.columns]
        lines += ["  " + "  ".join(row).rstrip() for row in zip(*padded, strict=True)]
        lines += ["  ..."] * section.is_cut
    return "\n".join(lines)


def as_html(sections: Iterable[Section]) -> str:
    parts = []
    for section in (section for section in sections if section.is_shown):
        parts.append(f"<p><b>{html.escape(section.heading)}</b></p>")
        rows = [
            "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row)
            for place, row in enumerate(zip(*section.columns, strict=True))
            for tag in ["td" if place else "th"]
        ] + ["<td>...</td>"] * section.is_cut
        if rows:
            parts.append("<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>")
    # The class keeps a notebook from taking the text between two dollar signs for a formula.
    return '<div class="tex2jax_ignore mathjax_ignore">' + "\n".join(parts) + "</div>"
