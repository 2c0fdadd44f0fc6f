"""Every example in protocol.md. Those of `probe` are run in tests/probe."""

import json
import re
import subprocess
import sys
import tomllib
from contextlib import contextmanager

import pytest

from bridge.links.mqtt import finding
from bridge.wire import messages
from bridge.wire.framing import Deframer, frame
from bridge.wire.messages import KINDS, acknowledgement, encode, parse_uplink
from hil.fixtures import field  # noqa: F401
from tests.support.manual import examples, languages, page, rows
from tests.support.tools import need
from tests.support.waiting import until

PAGE = "protocol.md"
MESSAGES = [line for block in examples(PAGE, "json") for line in block.splitlines()]
DOWNLINK = {model.model_fields["type"].default: model for model in messages._Downlink.__subclasses__()}
TALK = [line.split(maxsplit=1)[1] for line in examples(PAGE, "text")[0].splitlines()]


def test_each_kind_of_example_has_a_test():
    assert languages(PAGE) <= {"c", "json", "python", "sh", "text", "toml"}
    assert [len(examples(PAGE, language)) for language in ("c", "python", "text", "toml")] == [1, 1, 2, 1]


@pytest.mark.parametrize("text", MESSAGES, ids=range(len(MESSAGES)))
def test_a_message_is_well_formed_or_just_as_the_bridge_writes_it(text):
    fields = json.loads(text)
    if model := DOWNLINK.get(fields["type"]):
        assert json.loads(encode(model.model_validate(fields))) == fields
    else:
        assert KINDS[fields["type"]].model_validate_json(text).model_dump(mode="json", exclude_unset=True) == fields


def test_every_message_has_an_example_and_every_field_is_named():
    models = KINDS | DOWNLINK
    assert {json.loads(text)["type"] for text in MESSAGES} == set(models)
    assert [name for model in models.values() for name in model.model_fields if f"`{name}`" not in page(PAGE)] == []


async def test_the_opening_talk_is_what_the_daemon_says(bridge):
    status, state, _, hit, ack = [json.loads(one) for one in Deframer().feed("\n".join([*TALK, ""]).encode())]
    await bridge.start(None)
    bridge.pty.write(f"{TALK[0]}\n{TALK[3]}\n".encode())
    await until(lambda: ack in bridge.pty.received)
    assert bridge.pty.received[0] | {"rev": state["rev"], "folder": state["folder"]} == state
    assert (status["type"], frame(acknowledgement(parse_uplink(json.dumps(hit).encode())))) == (
        "status",
        f"{TALK[4]}\n".encode(),
    )


def test_the_way_to_the_broker():
    question, reply = (line.split(maxsplit=1)[1].encode() for line in examples(PAGE, "text")[1].splitlines())
    password = re.search(r"With the password `(\w+)`", page(PAGE))[1]
    assert finding.answer(password, finding.QUESTION.fullmatch(question)[2], "10.42.0.1", 1883) == reply


def test_the_crc_in_c(tmp_path):
    main = "int main(int count, char **texts) { while (--count) send_line(*++texts); }"
    (tmp_path / "crc.c").write_text(examples(PAGE, "c")[0] + main)
    subprocess.run([need("cc"), "-Wall", "-Werror", "-o", "crc", "crc.c"], cwd=tmp_path, check=True)
    texts = ["123456789", *(line.rpartition("*")[0] for line in TALK)]
    assert subprocess.check_output([tmp_path / "crc", *texts], text=True).splitlines() == ["123456789*cbf43926", *TALK]


@pytest.mark.parametrize(("sent", "meant"), rows(PAGE, "Sent", "Read as"))
def test_what_is_forgiven(sent, meant):
    printed, clean = (json.loads("{" + re.match("`(.*?)`", cell)[1] + "}") for cell in (sent, meant))
    base = json.loads(MESSAGES[0 if "mv" in printed else 1])
    read = [parse_uplink(json.dumps(base | fields).encode()) for fields in (printed, clean)]
    assert (read[0], read[0].type) == (read[1], base["type"])


@contextmanager
def whole_board(folder, port):
    """The page's board, running. Write a zone to its stdin for a hit."""
    (folder / "board.py").write_text(examples(PAGE, "python")[0])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "board.py", port], cwd=folder, **pipes) as board:
        try:
            yield board
        finally:
            board.kill()


def null_modem(field):  # noqa: F811
    """The names of a line's two ends."""
    near, far = field.serial_port(), field.serial_port()
    field.join(near, far)
    return near.name, far.name


async def test_the_whole_board_is_bound_by_the_match_file_scores_and_stops(bridge, field, tmp_path):  # noqa: F811
    near, far = null_modem(field)
    await bridge.start(tomllib.loads(examples(PAGE, "toml")[0]), serial=[near])
    await bridge.command("start")

    async def state_with(holds):
        return holds(await bridge.state())

    with whole_board(tmp_path, far) as board:
        await field.until(lambda: state_with(lambda state: "tiger" in state["boards"]))
        board.stdin.write("engine\n")
        await field.until(lambda: state_with(lambda state: state["vehicles"]["tiger 131"]["damage"]))
        await bridge.command("halt", on=True)
        await field.until(lambda: state_with(lambda state: state["halt"]["unconfirmed"] == []))
        board.kill()
        assert board.stdout.readlines()[-1] == "tracks 0 0 lamp halt\n"
