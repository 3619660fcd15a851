"""Writing .xlsx workbooks, as far down as their XML."""

import io
import zipfile
from xml.sax.saxutils import escape

TRANSITIONAL = (
    "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
)
STRICT = (
    "http://purl.oclc.org/ooxml/spreadsheetml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships",
)


class Raw(str):
    """A cell as XML, from after its reference up to its closing tag."""


def cell_xml(reference, cell):
    if isinstance(cell, Raw):
        return f'<c r="{reference}" {cell}</c>'
    if isinstance(cell, str):
        return f'<c r="{reference}" t="inlineStr"><is><t>{escape(cell)}</t></is></c>'
    return "" if cell is None else f'<c r="{reference}"><v>{cell}</v></c>'


def rows_xml(rows):
    """An empty row is left out, and so is a cell that is None."""
    return "".join(
        f'<row r="{number}">'
        + "".join(cell_xml(f"{chr(65 + i)}{number}", cell) for i, cell in enumerate(row))
        + "</row>"
        for number, row in enumerate(rows, 1)
        if row
    )


def relationships(base, *links):
    entries = "".join(
        f'<Relationship Id="id{i}" Type="{base}/{kind}" Target="{target}"/>'
        for i, (kind, target) in enumerate(links)
    )
    return f"<Relationships>{entries}</Relationships>"


def parts_of(sheets, hidden=(), strings="", styles="", settings="", spaces=TRANSITIONAL):
    """`sheets` maps each name to its rows, or to their XML."""
    main, links = spaces
    tabs = "".join(
        f'<sheet name="{name}" state="{"hidden" if name in hidden else "visible"}" r:id="id{i}"/>'
        for i, name in enumerate(sheets)
    )
    parts = {
        "_rels/.rels": relationships(links, ("officeDocument", "xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": relationships(
            links,
            *(("worksheet", f"worksheets/sheet{i + 1}.xml") for i in range(len(sheets))),
            ("sharedStrings", "/xl/sharedStrings.xml"),
            ("styles", "../xl/styles.xml"),
        ),
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{links}">'
        f"<sheets>{tabs}</sheets>{settings}</workbook>",
        "xl/sharedStrings.xml": f'<sst xmlns="{main}">{strings}</sst>',
        "xl/styles.xml": f'<styleSheet xmlns="{main}">{styles}</styleSheet>',
    }
    for number, rows in enumerate(sheets.values(), 1):
        cells = rows if isinstance(rows, str) else rows_xml(rows)
        parts[f"xl/worksheets/sheet{number}.xml"] = (
            f'<worksheet xmlns="{main}"><sheetData>{cells}</sheetData></worksheet>'
        )
    return parts


def pack(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(rows, **details):
    return pack(parts_of({"Items": rows}, **details))
