"""One tank in virtual time, and a test that plays its bridge."""

from hil.builds import build

FREE = {
    "left": 100,
    "right": 100,
    "turret": True,
    "gun": True,
    "code": 3,
    "ammo": None,
    "reload_ms": 0,
    "cutoff_mv": 0,
    "cutoff_ms": 5000,
    "lamp": "ok",
}


class Rig:
    def __init__(self, workbench, *, settings=None, micropython=None, **parts):
        self.board, self.probe = workbench(settings or build("tank", **parts), micropython=micropython)
        self.run, self.rev = self.board.run, 0
        self.run(500)

    def order(self, **changes):
        self.rev += 1
        self.probe.send(**{"type": "state", "board": "tank", "rev": self.rev} | FREE | changes)
        self.run(60)

    def sticks(self, left, right):
        """Moves the sticks, and returns what then goes to the speed controllers."""
        self.board.stick("left", left)
        self.board.stick("right", right)
        self.run(100)
        return self.servos()

    def servos(self):
        return self.board.servo("left"), self.board.servo("right")

    def fire(self, **aim):
        self.board.fire(**aim)
        self.run(400)

    def hits(self, *keys):
        return [tuple(hit.get(key) for key in keys) for hit in self.probe.events("hit")]

    def run_to_write(self):
        """Until the next file begins to be written."""
        writes = self.board.report.get("flash_writes", 0)
        for _ in range(3000):
            self.run(1)
            if self.board.report["flash_writes"] > writes:
                return
        raise TimeoutError("the board wrote no file")

    def cycle_power(self):
        self.board.power_off()
        self.run(100)
        self.board.power_on()
        self.run(500)
