"""The garage, and the club's spreadsheet as people keep it."""

import io
import json

import pytest
from openpyxl import Workbook, load_workbook

from tests.club.support import download, ok, upload

CLEAN = """driver,vehicle,model,class,board,code,battery
Nicolò,Otto,tiger-1,heavy,otto,1,nimh-6
Bea,Fury,sherman-m4a1,,,2,lipo-2
"""
OTTO = ("otto", "Nicolò", "tiger-1", "heavy", "otto", 1, "nimh-6")
FURY = ("fury", "Bea", "sherman-m4a1", None, None, 2, "lipo-2")
KEYS = ("id", "driver", "model", "class", "board", "code", "battery")


@pytest.fixture
def garage(tankbridge, tmp_path):
    class Garage:
        data = ("--data", tmp_path / "data")

        def take(self, content, *flags):
            (file := tmp_path / "club.csv").write_bytes(content.encode() if isinstance(content, str) else content)
            return tankbridge("garage", "import", file, *flags, *self.data)

        def tanks(self, keys=KEYS):
            listed = json.loads(tankbridge("garage", "list", "--json", *self.data).out)["vehicles"]
            return [tuple(one[key] for key in keys) for one in listed]

    return Garage()


def workbook(*rows, **other_sheets):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for title, listed in other_sheets.items():
        sheet = book.create_sheet(title)
        for row in listed:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


AS_PEOPLE_KEEP_IT = {
    "clean": CLEAN,
    "Italian Excel": (
        "Soci 2027;;;\r\n;;;\r\nTessera;Pilota;Socio;Carro;Modello;Classe;Scheda;Codice;Batteria;Note\r\n"
        "7;Nicolò;sì;Otto;Tigre;Pesante;OTTO;1;NiMH 7,2 V 3000 mAh;cingolo rotto\r\n;;;;;;;;;\r\n"
        "9;Bea;sì;Fury;Sherman;-;n/a;2;LiPo 2S;\r\nAggiornato a marzo\r\n;Totale;2\r\n"
    ).encode("cp1252"),
    "numbered, with notes and a count": (
        "#;Nome del pilota;Nome del carro;Modello di carro;Classe;Scheda;Cod. IR;Batteria;\n"
        "1;Nicolò;Otto;Tigre I;heavy;otto;1;nimh-6;da pagare\n2;Bea;Fury;Sherman;;;2;lipo-2;\nTotale;;;2 carri;;;;;\n"
    ),
    "among other worksheets": workbook(
        *([number or None, *row.split(",")] for number, row in enumerate(CLEAN.splitlines())),
        Quote=[["Cognome", "Nome", "Quota"], ["Rossi", "Ugo", 30]],
        Ricambi=[["Modello", "Codice"], ["Cingolo", "A-17"]],
    ),
    "Unicode text": CLEAN.replace(",", "\t").replace("tiger-1", "Tiger I").encode("utf-16"),
    "workbook": workbook(
        ["Our tanks"],
        [],
        ["Gun code", "Battery pack", "MODEL", "Tank", "Owner", "Board", "Class"],
        [1.0, "6-cell NiMH", "PzKpfw VI", "Otto", " Nicolò ", "otto", "Heavy"],
        [2, "7.4V Li-Po 5000mAh", "M4A1", "Fury", "Bea"],
    ),
}


@pytest.mark.parametrize("form", AS_PEOPLE_KEEP_IT)
def test_a_list_as_people_keep_it_is_the_same_as_a_clean_one_and_doubles_nothing(garage, form):
    assert garage.take(AS_PEOPLE_KEEP_IT[form]).code == 0
    assert garage.tanks() == [FURY, OTTO]
    assert "0 added, 0 changed, 2 unchanged. New drivers: 0" in garage.take(CLEAN).out


def test_all_that_is_left_out_is_named_and_a_separator_too_many_is_a_mistake(garage):
    out = garage.take(AS_PEOPLE_KEEP_IT["among other worksheets"]).out
    assert "Columns left out: #1.\nWorksheets left out: Quote, Ricambi." in out
    assert "check the separators" in garage.take("driver,model,battery\nAnna,T-34,NiMH 7,2 V\n").err


def test_an_apostrophe_typed_on_a_phone_makes_no_second_driver(garage):
    garage.take("driver,model\nD'Amico,T-34\n")
    assert "1 unchanged. New drivers: 0" in garage.take("driver,model\nD\u2019amico,T-34\n").out


def test_tanks_with_no_names_and_people_with_two(garage):
    content = "Cognome,Nome,Carro\nRossi,Anna,Tiger I\nRossi,Anna,Tiger I\nVerdi,Bea,Tiger 1\n,,StuG\n"
    assert "Row 5: StuG III has no driver" in garage.take(content).out
    assert "4 unchanged" in garage.take(content).out
    assert garage.tanks(("name", "driver")) == [
        *(("Tiger I", "Anna Rossi"), ("Tiger I (2)", "Anna Rossi"), ("Tiger I (3)", "Bea Verdi"), ("StuG III", None))
    ]


def test_the_list_decides_the_columns_that_it_uses_and_the_garage_keeps_the_rest(garage):
    garage.take(CLEAN)
    later = "driver,vehicle,model,board,battery\nCarlo,fury,Firefly,otto,\n"
    assert "~ Otto: board none" in garage.take(later, "--preview").out
    assert garage.tanks() == [FURY, OTTO]
    garage.take(later)
    assert garage.tanks() == [("fury", "Carlo", "firefly", None, "otto", 2, "lipo-2"), (*OTTO[:4], None, *OTTO[5:])]
    assert garage.take(CLEAN.replace(",1,", ",3,").replace(",2,", ",1,")).code == 0
    assert garage.tanks(("board", "code")) == [(None, 1), ("otto", 3)]


def test_every_mistake_is_named_with_its_row_and_nothing_changes(garage, tmp_path):
    wrong = CLEAN + (
        "Carlo,Max,Tigger,,,,\nDario,Otto,T-34,,,,\nElsa,Ivan,T-34,huge,a b,200,big\nFabio,Joe,T-34,,otto,2,\n"
        "Gina,Rex,,,,,\nHugo,Leo,Heng Long Leopard,,,,\n"
    )
    code, _, err = garage.take(wrong)
    assert (code, (tmp_path / "data").exists()) == (2, False)
    expected = [
        *((4, "'Tiger I' (tiger-1)"), (5, "club.csv:2 already has the vehicle"), (6, "'big' is no battery")),
        *((6, "board's name"), (6, "unknown class"), (6, "127"), (7, "the board 'otto'"), (7, "the code 2")),
        *((8, "model: is missing"), (9, "leopard-2")),
    ]
    for text, (row, cause) in zip(err.splitlines(), expected, strict=True):
        assert f"club.csv:{row}: " in text
        assert cause in text
    garage.take(CLEAN)
    assert garage.take(wrong.replace("Bea", "Beatrice")).code == 2
    assert "who drives" in garage.take("vehicle,model\nMax,T-34").err
    assert garage.tanks() == [FURY, OTTO]


@pytest.mark.parametrize(("file", "language"), [("a.csv", "en"), ("a.csv", "it"), ("a.xlsx", "it")])
def test_an_export_keeps_names_as_text_and_comes_back_the_same(garage, tankbridge, tmp_path, file, language):
    garage.take(CLEAN + '"=SUM(1,-2)",007,T-34,,,,\n,"@home; #1",KV-1,,,,\n')
    assert tankbridge("garage", "export", "-o", tmp_path / file, "--lang", language, *garage.data).code == 0
    if file.endswith("xlsx"):
        assert {cell.data_type for row in load_workbook(tmp_path / file).active["A1:B4"] for cell in row} == {"s"}
    else:
        assert "'=SUM(1,'-2)" in (tmp_path / file).read_text("utf-8")
    assert "4 unchanged. New drivers: 0" in garage.take((tmp_path / file).read_bytes()).out


async def test_the_page_previews_imports_and_edits_in_its_language(bridge):
    await bridge.start({"models": {"maus": {"title": "Maus", "like": "tiger-2"}}})
    status, answer = await upload(bridge, CLEAN.replace("tiger-1", "Tigger"), "&lang=it")
    assert (status, len(answer["mistakes"])) == (422, 1)
    assert all(part in answer["mistakes"][0]["text"] for part in ("Riga 2: Modello: ", "Tigger", "Tiger I"))
    _, preview = await upload(bridge, CLEAN, "&preview=true")
    assert (preview["new_drivers"], (await bridge.get("/api/club"))["vehicles"]) == (["Bea", "Nicolò"], [])
    assert (await upload(bridge, CLEAN))[1] == preview

    status, answer = await bridge.post("/api/garage/vehicles", {"name": "OTTO", "model": "Maus", "code": 2})
    assert (status, sorted(one["path"] for one in answer["mistakes"])) == (422, [["code"], ["name"]])
    await ok(bridge, "/api/garage/vehicles", {"model": "Maus", "driver": "Bea", "code": 2})
    await ok(bridge, "/api/garage/vehicles", {"id": "otto", "name": "Otto II", "model": "Tiger II", "driver": "Bea"})
    await ok(bridge, "/api/club/attendance", {"driver": "Bea", "vehicle": "fury"})
    view = await ok(bridge, "/api/garage/vehicles/fury/remove")
    assert ([one["name"] for one in view["vehicles"]], view["players"]) == (["Maus", "Otto II"], [])
    assert b"Bea,Otto II,tiger-2" in await download(bridge, "/api/garage/export")
    assert (await bridge.request("GET", "/api/garage/export", referee=False))[0] == 401
