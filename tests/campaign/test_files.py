"""Scenarios and unit lists, as people save them."""

import csv
import io
from functools import cache

import pytest
from openpyxl import Workbook

from bridge.campaign import loading
from bridge.campaign.loading import EXAMPLES, copy_example, load_scenario
from bridge.campaign.orders import parse_order
from bridge.errors import BadInput
from bridge.schema import validate
from tests.campaign.table import AreaScenario, HexScenario, area_data, force, hex_data, squad, unit

example = cache(loading.example)
HEADER = "id;side;at;branch;strength;soft_attack;hard_attack;defence;movement\n"
RED = "a;allies;A1;tanks;9;1;1;1;1\n"
BLUE = "b;axis;B1;tanks;9;1;1;1;1\n"


def rows_of(system):
    return list(csv.reader(io.StringIO((EXAMPLES / f"{system}.csv").read_text())))


def load(system, path):
    return load_scenario(EXAMPLES / f"{system}.toml", units=path)


def problems(path, system="hexes"):
    with pytest.raises(BadInput) as caught:
        load(system, path)
    return [problem.removeprefix(str(path)) for problem in caught.value.problems]


@pytest.mark.parametrize("system", ["areas", "hexes"])
@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8-sig")])
def test_a_csv_with_a_title_gaps_capitals_and_decimal_commas(tmp_path, system, separator, encoding):
    header, *rows = rows_of(system)
    names = header.index("name"), header.index("player" if system == "hexes" else "force_name")
    rows = [[cell if n in names else cell.upper().replace(".", ",") for n, cell in enumerate(row)] for row in rows]
    header = [name.replace("_", " ").title() for name in header]
    table = [
        ["Unità, stagione 2"],
        [],
        ["", *header, "Notes"],
        *(part for row in rows for part in (["", *row, "ok"], [""] * 5)),
    ]
    with (tmp_path / "list.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(table)
    assert load(system, tmp_path / "list.csv").model_dump_json().lower() == example(system).model_dump_json().lower()


@pytest.mark.parametrize("system", ["areas", "hexes"])
def test_an_xlsx_with_a_cover_sheet_a_title_and_real_numbers(tmp_path, system):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Units")
    for row in [["Order of battle"], [], *rows_of(system)]:
        sheet.append([float(cell) if cell.replace(".", "").isdigit() else cell or None for cell in row])
    book.save(tmp_path / "list.xlsx")
    assert load(system, tmp_path / "list.xlsx") == example(system)


@pytest.mark.parametrize("system", ["areas", "hexes"])
def test_an_xlsx_with_a_worksheet_for_each_side_merged_cells_and_dashes_for_none(tmp_path, system):
    header, *rows = rows_of(system)
    book, column = Workbook(), header.index("side") + 1
    for title, part in (("Allies", rows[:7]), ("Axis", rows[7:])):
        sheet = book.create_sheet(title)
        for row in (header, *part):
            sheet.append([cell or "-" for cell in row])
        sheet.merge_cells(start_row=2, end_row=sheet.max_row, start_column=column, end_column=column)
    book.save(path := tmp_path / "list.xlsx")
    assert load(system, path) == example(system)
    sheet.cell(2, header.index("at") + 1, "Z99")
    book.save(path)
    assert problems(path, system)[0].startswith("[Axis]:2: at: Z99 is off the map")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEADER.replace("\n", ";supply\n") + "a;allies;A1;tanks;9;1;1;1;1;-\n" + BLUE, [":2: supply:"]),
        (
            HEADER + "a;allies;A1;tank;9;1;1;0;1\n\n" + BLUE,
            [":2: branch: unknown value 'tank': did you mean 'tanks'?", ":2: defence:"],
        ),
        (HEADER + BLUE + "\na;allies;B1;tanks;9;1;1;1;1\n", [":4: at: b is at B1 too"]),
        (HEADER + "a;allies;A1;tanks;1.200;1;1;1;1\n" + BLUE, [":2: strength: '1.200' can be read two ways"]),
        (
            HEADER.replace("strength", "strenght") + RED + BLUE,
            [":1: unknown column 'strenght': did you mean 'strength'?"],
        ),
        (HEADER.replace("\n", ";Defense\n") + RED + BLUE, [":1: two columns are called defence"]),
        (
            (HEADER + "a;allies;A1;tanks;9;1,5;1;1;1\n" + BLUE).replace(";", ","),
            [":2: '1' is in a column with no name"],
        ),
        (
            HEADER + "Allies\n" + RED + BLUE,
            [":2: side, at, branch, strength, soft_attack, hard_attack, defence, movem"],
        ),
        ((HEADER + RED + BLUE).replace(";movement", "").replace(";1\n", "\n"), [":1: no column is called movement"]),
        (HEADER + RED.replace("allies", "alies") + BLUE, [":2: side: unknown side 'alies'"]),
        (HEADER + RED + BLUE + 'c;axis;"B2', [":4: a quotation mark is never closed"]),
        (
            HEADER
            + "a;allies;Z99;tank;9;1;1;1;1\n"
            + BLUE
            + "b;axes;B2;tanks;1.200;1;1;1;1\nc;axis;north;tanks;9;1;1;1;1",
            [
                ":2: branch: unknown value",
                ":2: at: Z99 is off the map",
                ":4: strength: '1.200' can be read two ways",
                ":4: id: 'b' is used twice",
                ":4: side: unknown side",
                ":5: at: 'north' is not a place",
            ],
        ),
        ("just some words\n", [": no row names the columns"]),
    ],
)
def test_a_mistake_in_a_list_is_reported_at_its_row(tmp_path, text, expected):
    (tmp_path / "list.csv").write_text(text)
    found = problems(tmp_path / "list.csv")
    assert [problem[: len(start)] for problem, start in zip(found, expected, strict=True)] == expected


def test_a_column_of_the_authors_own_is_ignored_with_a_remark_and_so_is_a_total(tmp_path):
    path, remarks = tmp_path / "list.csv", []
    path.write_text(
        HEADER.replace("\n", ";Painted by\n")
        + BLUE
        + "a;allies;A1;tanks;1,2E+01;1;1;1;1;me\nTotal allies;;;;12\nTotal;;;;21\n"
    )
    scenario = load_scenario(EXAMPLES / "hexes.toml", units=path, remark=remarks.append)
    assert [one.strength for one in scenario.units] == [9, 12]
    assert remarks == [
        f"{path}: these columns are ignored: Painted by",
        f"{path}: these totals are ignored: row 4, row 5",
    ]


def test_the_rows_of_one_force_must_agree(tmp_path):
    (tmp_path / "list.csv").write_text(
        "force,side,at,squad,kind\na,axis,A1,x,armour\nA,AXIS,B1,y,armour\nb,allies,A2,z,armour"
    )
    assert problems(tmp_path / "list.csv", "areas") == [
        ":3: at: an earlier row of this force has 'A1': make them agree"
    ]


def test_a_count_is_never_guessed_and_a_squads_mistakes_are_listed_with_its_forces(tmp_path):
    (path := tmp_path / "list.csv").write_text(
        "force,side,at,squad,kind,count\na,axis,Z9,x,armour,2\n,,,y,infantry,\nb,allies,A2,x,armor car,1\n,,,,light,1"
    )
    assert [problem[:22] for problem in problems(path, "areas")] == [
        ":2: at: Z9 is off the ",
        ":3: count: empty: writ",
        ":4: kind: unknown valu",
        ":4: squad: 'x' is used",
        ":5: squad: empty: fill",
    ]


def test_a_unit_far_down_a_worksheet_is_read(tmp_path):
    book = Workbook()
    for line, row in ((1, HEADER), (2, RED), (1_000_000, BLUE)):
        for column, cell in enumerate(row.strip().split(";"), 1):
            book.active.cell(line, column, cell)
    book.save(path := tmp_path / "list.xlsx")
    assert [one.id for one in load("hexes", path).units] == ["a", "b"]


def test_a_broken_workbook_and_an_uncomputed_formula_are_refused(tmp_path):
    book = Workbook()
    for line in (HEADER.strip() + ";experience", "a;allies;A1;tanks;9;1;1;1;1;=1+1", BLUE.strip()):
        book.active.append(line.split(";"))
    book.save(path := tmp_path / "list.xlsx")
    assert "'=1+1'" in problems(path)[0]
    path.write_bytes(path.read_bytes()[:500])
    assert "not an XLSX workbook" in problems(path)[0]


def test_a_mistake_in_a_scenario_is_reported_at_its_line_and_examples_overwrite_nothing(tmp_path):
    path, *_ = copy_example("areas", tmp_path)
    lines = path.read_text().replace('"D2 D3 D4"', '"D2 D4"').split("\n")
    path.write_text("\n".join(lines))
    line = next(number for number, text in enumerate(lines, 1) if text.startswith("roads"))
    with pytest.raises(BadInput, match=rf"areas.toml:{line}: map.roads\[2\]: D2 and D4 share no edge"):
        load_scenario(path)
    with pytest.raises(BadInput, match="would be overwritten"):
        copy_example("areas", tmp_path)
    path.write_text('name = "No system"')
    with pytest.raises(BadInput, match='add system = "areas"'):
        load_scenario(path)


def test_every_mistake_between_tables_is_listed_at_once():
    forces = [
        force(
            "red", "B1", squad("men", count=1, officers=2), squad("men", "armour", 1, model="tigre-1"), arrives="dawn"
        ),
        force("green", "Z1"),
    ]
    with pytest.raises(BadInput) as caught:
        validate(AreaScenario, area_data(*forces, rows=["clear water forrest"], held={"red": "A1", "blue": "A1"}))
    for text in (
        "both sides hold A1",
        "'tiger-1'?",
        "'forest'?",
        "unknown side 'green'",
        "B1 is impassable",
        "unknown event",
    ):
        assert text in str(caught.value)
    for text in ("Z1 is off the map", "blue has no force", "'men' is used twice", "less than the officers"):
        assert text in str(caught.value)
    with pytest.raises(BadInput, match="C3 has no river"):
        validate(HexScenario, hex_data(unit("red", "A1"), unit("blue", "A2"), features={"bridges": "C3"}))
    with pytest.raises(BadInput, match="make them equal"):
        validate(AreaScenario, area_data(*forces, rows=["clear clear", "clear"]))


@pytest.mark.parametrize(
    "written",
    [
        "Task Force MOVE b2, c02",
        '"task force" move B2>C2 # east',
        {"Unit": "Task force", "do": "Move", "path": ["b2", "C2"]},
    ],
)
def test_an_order_may_be_written_in_several_ways(written):
    assert parse_order(written).model_dump() == {"unit": "task force", "do": "move", "path": ("B2", "C2")}


@pytest.mark.parametrize(
    ("written", "fix"),
    [
        ("panzer", "write the unit, then what it does"),
        ("panzer mvoe B2", "did you mean 'move'"),
        ("panzer move", "path: is missing"),
        ("panzer move north", "is not a place"),
        ("panzer attack B2 C2", "write UNIT attack PLACE"),
        ('"panzer move B2', "quotation mark"),
        (7, "a line of text or an object"),
        ({"do": ["move"]}, "unknown order"),
    ],
)
def test_a_malformed_order_gives_its_fix(written, fix):
    with pytest.raises(BadInput, match=fix):
        parse_order(written)
