"""Each reader, given a small file that would cost much. It runs in a process with little memory and CPU time."""

import io
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

MEMORY_BYTES = 200_000_000
CPU_S = 2
READER = f"""
import resource, signal, sys
from pathlib import Path
from bridge.errors import BadInput
from bridge.files import load_toml, parse_json, parse_json_line, read_bytes, read_text
from bridge.files.sheets import read_sheet
from bridge.schema import Strict

path = Path(sys.argv[1])
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_BYTES},) * 2)
signal.setitimer(signal.ITIMER_VIRTUAL, {CPU_S})
try:
    match path.suffix:
        case ".toml": load_toml(path, Strict)
        case ".json": parse_json(read_bytes(path, 128_000_000), "f")
        case ".jsonl": [parse_json_line(line) for line in read_text(path).splitlines()]
        case _: print(len(read_sheet(path, ("id", "side", "at"), is_no_total=lambda row: "at" in row).rows), "rows")
except BadInput as error:
    print(error)
"""
HEADER = b"id,side,at\n"


def workbook(rows=b"", after=b""):
    """A list of one unit, with more XML put into its worksheet."""
    book, plain, packed = Workbook(), io.BytesIO(), io.BytesIO()
    for row in (["id", "side", "at"], ["a", "axis", "B1"]):
        book.active.append(row)
    book.save(plain)
    with ZipFile(plain) as source, ZipFile(packed, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</sheetData>", rows + b"</sheetData>" + after))
    return packed.getvalue()


def cells(column, count):
    return b"".join(b'<row r="%d"><c r="%s%d"><v>1</v></c></row>' % (n, column, n) for n in range(3, 3 + count))


FILES = {
    "large.toml": (lambda: b"#" * 1_000_001, "limit of 1,000,000 bytes"),
    "wide.toml": (lambda: b"a=[" + b"[]," * 330_000, "limit of 200,000 marks"),
    "deep.toml": (lambda: b"a=" + b"[" * 900_000, "limit of 32"),
    "dotted.toml": (lambda: b"a." * 400_000 + b"a=1", "limit of 32"),
    "keys.toml": (lambda: b"".join(b"key%d=1\n" % n for n in range(30_000)), "unknown key"),
    "lists.json": (lambda: b"[" + b"[]," * 30_000_000, "limit of 4,000,000 lists"),
    "numbers.json": (lambda: b'{"a":[' + b"0," * 45_000_000, "12,000,000 values"),
    "deep.json": (lambda: b'{"a":' * 1_000_000, "recursion limit"),
    "blank.jsonl": (lambda: b"\r\n" * 15_000_000, "limit of 500,000 lines"),
    "long.jsonl": (lambda: b"[" * 30_000_000, "limit of 65,536 characters"),
    "blank.csv": (lambda: HEADER + b"\n" * 4_900_000, "limit of 500,000 lines"),
    "gaps.csv": (lambda: HEADER + b",,\n" * 490_000 + b"a,axis,B1", "1 rows"),
    "long.csv": (lambda: HEADER + b"a,b,c\n" * 400_000, "limit of 5,000 rows"),
    "wide.csv": (lambda: HEADER + b"ab," * 1_600_000, "limit of 1,000,000 cells"),
    "merged.xlsx": (lambda: workbook(after=b'<mergeCells><mergeCell ref="Q1:S1048576"/></mergeCells>'), "1 rows"),
    "corner.xlsx": (lambda: workbook(b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), "1 rows"),
    "wide.xlsx": (lambda: workbook(cells(b"XFD", 4_000)), "limit of 1,000,000 cells"),
    "long.xlsx": (lambda: workbook(cells(b"A", 50_000)), "limit of 5,000 rows"),
    "tags.xlsx": (lambda: workbook(b"<row/>" * 5_000_000), "limit of 250,000 XML tags"),
    "packed.xlsx": (lambda: workbook(b" " * 60_000_000), "limit of 50,000,000 bytes unpacked"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to RLIMIT_DATA")
@pytest.mark.parametrize("name", FILES)
def test_a_costly_file_is_read_or_refused_within_bounds(tmp_path, name):
    content, answer = FILES[name]
    (path := tmp_path / name).write_bytes(content())
    done = subprocess.run([sys.executable, "-c", READER, path], capture_output=True, text=True, timeout=60)
    path.unlink()
    assert (done.returncode, done.stderr) == (0, "")
    assert answer in done.stdout
