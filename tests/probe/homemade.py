"""A board as protocol.md describes it, with any of the slips that its maker might make, and the probe in no time."""

import json

from bridge.probe.bench import Options
from bridge.probe.examination import Examination
from bridge.wire.framing import Deframer, Noise, frame

STEP_MS = 20


class Homemade:
    def __init__(self, *slips, name="mine"):
        self.slips, self.name = slips, name
        self.now_ms, self.rev, self.seq, self.halt = 60_000, 0, 0, None
        self.outbox, self.heard = [], []
        self._status_ms, self._out = 0, b""

    def hit(self, ago_ms=0):
        self.seq += 1
        self.outbox.append({"seq": self.seq, "ms": self.now_ms - ago_ms, "due": 0})

    def run(self, heard):
        """One step: takes bytes, and gives bytes."""
        self.now_ms += STEP_MS
        for line in heard.splitlines():
            payload = line.rpartition(b"*")[0]
            if payload:
                self.heard.append(json.loads(payload))
            is_sound = frame(payload) == line + b"\n" or "checks no CRC" in self.slips
            if payload and is_sound and not (len(payload) > 256 and "small buffer" in self.slips):
                self._obey(json.loads(payload))
        for event in self.outbox[:4]:
            if self.now_ms >= event["due"]:
                self._send_hit(event)
        if self.now_ms >= self._status_ms and "no status" not in self.slips:
            self._status_ms = self.now_ms + (4000 if "slow heart" in self.slips else 1000)
            ms = self.now_ms // 1000 if "seconds" in self.slips else self.now_ms
            self._send(type="status", ms=ms, rev=None if "no rev" in self.slips else self.rev, halt=self.halt)
        sent, self._out = self._out, b""
        return sent

    def _obey(self, message):
        if message["board"] != self.name and "any name" not in self.slips:
            return
        if message["type"] == "ack":
            self._acknowledged(message)
        elif message["lamp"] == "halt" and "chokes on halt" in self.slips:
            return
        elif message["rev"] >= self.rev or "any rev" in self.slips:
            self.rev = message["rev"] & 0xFFFF if "16 bits" in self.slips else message["rev"]
            self.halt = message.get("halt") if "forgets its stop" in self.slips else None
            self._status_ms = 0

    def _acknowledged(self, ack):
        if "any ack" in self.slips:
            del self.outbox[:1]
        elif "deaf to acks" not in self.slips and (ack["boot"] == "9F3A" or "any boot" in self.slips):
            self.outbox = [event for event in self.outbox if event["seq"] != ack["seq"]]

    def _send_hit(self, event):
        event["due"] = self.now_ms + (10**9 if "sends once" in self.slips else 500)
        if "floods" in self.slips:
            event["due"] = 0
        if "new seq" in self.slips:
            self.seq = event["seq"] = self.seq + 1
        if "new ms" in self.slips:
            event["ms"] = self.now_ms
        age = None if "no age" in self.slips else 0 if "same age" in self.slips else self.now_ms - event["ms"]
        body = {"zone": "gun" if "bad zone" in self.slips else "turret", "moving": 1}
        self._send(type="hit", seq=event["seq"], ms=event["ms"], age=age, **body)

    def _send(self, **fields):
        boot = f"{self.now_ms:x}" if "new boot" in self.slips and "seq" not in fields else "9F3A"
        if "misspelt" in self.slips and "seq" in fields:
            fields["caliber"] = "large"
        payload = json.dumps({"v": 1, "board": self.name, "boot": boot} | fields).encode()
        self._out += payload + b"\n" if "no CRC" in self.slips else frame(payload)


class Run:
    """`line` takes the probe's bytes, and a step later gives the board's. `strike` is called when the probe asks."""

    def __init__(self, line, strike=None, *, at_each_step=lambda run: None, **options):
        self.shown, self.sent, self.now_ms, waiting, deframer = [], [], 0, [], Deframer()

        def show(text):
            self.shown.append(text)
            if ">>> Now hit" in text and strike:
                strike()

        self.examination = examination = Examination(Options(**options), lambda _, one: waiting.append(one), show)
        while not examination.done or waiting:
            assert self.now_ms < 180_000, "the probe does not end"
            self.now_ms += STEP_MS
            self.sent += [json.loads(one.partition(b"*")[0]) for one in waiting]
            data, waiting[:] = b"".join(map(frame, waiting)), []
            for item in deframer.feed(line(data)):
                if isinstance(item, Noise):
                    examination.witness.noise(*item, self.now_ms)
                else:
                    examination.hear(item, None, self.now_ms)
            at_each_step(self)
            examination.step(self.now_ms)
        self.parting = " ".join(examination.parting)

    def marked(self, mark):
        return {check: one.text for check, one in self.examination.verdicts.items() if one.mark == mark}

    def of_type(self, kind):
        return [one for one in self.sent if one["type"] == kind]

    @property
    def moved_nothing(self):
        return not any(state[part] for state in self.of_type("state") for part in ("left", "right", "turret", "gun"))
