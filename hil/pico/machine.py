"""`machine`, as the rp2 port has it."""

from hil.pico.chip import chip
from hil.pico.runtime import stdout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_GPIOS = tuple(range(23)) + (26, 27, 28)  # the others belong to the Wi-Fi chip
_UART_TX = ((0, 12, 16, 28), (4, 8, 20))
_UART_RX = ((1, 13, 17), (5, 9, 21))
_UART_FIFO_BYTES = 32
_USB_FRAME_REGISTER = 0x50110048
_USB_ENDPOINT_REGISTER = 0x50100090
_GPIO_CONTROL, _GPIO_FUNCTION = 0x40014004, 5
_PWM_COUNTER, _PWM_TOP, _PWM_SLICE_BYTES, _PWM_STEPS = 0x40050008, 0x40050010, 0x14, 65000
_pwm_owners: dict[int, int] = {}


class Pin:
    IN, OUT = 0, 1
    PULL_UP, PULL_DOWN = 1, 2

    def __init__(self, number: int, mode: int | None = None, pull: int | None = None, *, value: int = 0) -> None:
        if number not in _GPIOS:
            raise ValueError("invalid pin")
        self.number = number
        if mode is not None:
            (chip.pulled_up.add if pull == Pin.PULL_UP else chip.pulled_up.discard)(number)
            chip.overrides.pop(number, None)
            chip.pin_changed(number)
            chip.pulse_widths_us.pop(number, None)
            chip.outputs.pop(number, None)
        if mode == Pin.OUT:
            chip.outputs[number] = value

    def value(self, level: int | None = None) -> int | None:
        if level is None:
            return chip.level(self.number)
        if self.number in chip.outputs:
            chip.outputs[self.number] = int(level)
        return None


class Timer:
    ONE_SHOT, PERIODIC = 0, 1

    def __init__(
        self, unit: int, *, period: int, callback: "Callable[[Timer], None]", mode: int = PERIODIC, hard: bool = False
    ) -> None:
        if not hard or (chip.tick if mode == Timer.PERIODIC else chip.alarm):
            raise NotImplementedError("the fake has one timer of each mode, with a hard interrupt")
        if mode == Timer.ONE_SHOT:
            chip.alarm = chip.now_us + period * 1000, lambda: callback(self)
            return
        chip.tick, chip.tick_us, chip.tick_due_us = lambda: callback(self), period * 1000, chip.now_us + period * 1000

    def deinit(self) -> None:
        chip.tick = None


class PWM:
    def __init__(self, pin: Pin, *, freq: int, duty_ns: int) -> None:
        if _pwm_owners.setdefault(pin.number % 16, pin.number) != pin.number:
            raise NotImplementedError("pins 16 apart share a PWM channel, and would carry the same pulses")
        if freq < 8:
            raise ValueError("freq too small")
        self._number = pin.number
        self._period_ns = 1000000000 // freq
        chip.pulse_widths_us[pin.number] = 0
        self.duty_ns(duty_ns)

    def duty_ns(self, value: int) -> None:
        if not isinstance(value, int) or not 0 <= value <= self._period_ns:
            raise ValueError("duty larger than period")
        if self._number in chip.pulse_widths_us:
            chip.pulse_widths_us[self._number] = value // 1000


class ADC:
    def __init__(self, pin: Pin) -> None:
        if pin.number < 26:
            raise ValueError("Pin doesn't have ADC capabilities")
        self._noise = 0

    def read_u16(self) -> int:
        self._noise = (self._noise * 5 + 3) % 16
        counts = min(max(int(chip.request["adc_mv"] * 4095 / 3300) + self._noise - 7, 0), 4095)
        return counts << 4 | counts >> 8


class WDT:
    def __init__(self, *, timeout: int) -> None:
        if timeout > 8388:
            raise ValueError("timeout exceeds 8388")
        chip.watchdog_us, chip.fed_us = timeout * 1000, chip.now_us

    def feed(self) -> None:
        chip.longest_turn_us = max(chip.longest_turn_us, chip.now_us - chip.fed_us)
        chip.fed_us = chip.now_us


class UART:
    """Bytes leave at the baud rate. Reading more than has come blocks; writing too much blocks, or falls short."""

    def __init__(self, unit: int, baudrate: int, *, tx: Pin, rx: Pin, txbuf: int, rxbuf: int, timeout: int) -> None:
        if tx.number not in _UART_TX[unit] or rx.number not in _UART_RX[unit]:
            raise ValueError("bad TX or RX pin")
        if max(txbuf, rxbuf) > 32766:
            raise ValueError("buffer too large")
        if timeout:
            raise NotImplementedError("the fake does not wait for a first byte")
        self._byte_us = 10000000 // baudrate
        self._tx_size, self._rx_size = txbuf, rxbuf
        self._sending = self._received = b""
        self._done_us = 0
        self._fifo_room = _UART_FIFO_BYTES
        chip.on_request.append(self._take)
        chip.on_report.append(self._report)

    def any(self) -> int:
        return len(self._received)

    def read(self, count: int) -> bytes | None:
        if count > len(self._received):
            chip.wait(2000)
        data, self._received = self._received[:count], self._received[count:]
        return data or None

    def txdone(self) -> bool:
        return chip.now_us >= self._done_us

    def write(self, data: bytes) -> int | None:
        room = self._tx_size - self._unsent()
        if len(data) > room and _UART_FIFO_BYTES * self._byte_us > 1000:  # no room comes before the next tick
            chip.wait(1000)
            data = data[:room]
        self._sending += data
        self._done_us = max(self._done_us, chip.now_us) + len(data) * self._byte_us
        chip.wait(max(self._unsent() - self._tx_size, 0) * self._byte_us)
        return len(data) or None

    def _unsent(self) -> int:
        return max(self._done_us - chip.now_us, 0) // self._byte_us

    def _take(self, request: "dict[str, Any]") -> None:
        data = bytes.fromhex(request["modem"])
        if chip.is_masked():  # nothing empties the FIFO
            data = data[: self._fifo_room]
            self._fifo_room -= len(data)
        else:
            self._fifo_room = _UART_FIFO_BYTES
        self._received = (self._received + data)[: self._rx_size]

    def _report(self, report: "dict[str, Any]") -> None:
        sent = len(self._sending) - self._unsent()
        report["modem"], self._sending = self._sending[:sent].hex(), self._sending[sent:]


class _Registers:
    """The USB controller's count of frames and its endpoint, each pin's control, and the PWM counters."""

    def __init__(self) -> None:
        self._counted_until_us = 0
        chip.on_request.append(self._take)

    def __getitem__(self, address: int) -> int:
        if address == _USB_FRAME_REGISTER:
            return min(chip.now_us, self._counted_until_us) // 1000 % 2048
        if address == _USB_ENDPOINT_REGISTER:
            return 0x400 if stdout.buffer.has_packet_waiting() else 0
        if address in range(_GPIO_CONTROL, _GPIO_CONTROL + 30 * 8, 8):
            return chip.overrides.get((address - _GPIO_CONTROL) // 8, 0) << 16 | _GPIO_FUNCTION
        if _is_of_a_slice(address, _PWM_TOP):
            return _PWM_STEPS
        if _is_of_a_slice(address, _PWM_COUNTER):
            return chip.now_us % 20000 * _PWM_STEPS // 20000
        raise NotImplementedError

    def __setitem__(self, address: int, value: int) -> None:
        if address in range(_GPIO_CONTROL, _GPIO_CONTROL + 30 * 8, 8) and value & 0xFFFF == _GPIO_FUNCTION:
            chip.overrides[(address - _GPIO_CONTROL) // 8] = value >> 16
            chip.pin_changed((address - _GPIO_CONTROL) // 8)
        elif not _is_of_a_slice(address, _PWM_COUNTER) or self[address] < _PWM_STEPS // 8:
            raise NotImplementedError("an unknown register, or a servo pulse cut short")

    def _take(self, request: "dict[str, Any]") -> None:
        if chip.usb_attached():
            self._counted_until_us = request["until_us"]


def _is_of_a_slice(address: int, first: int) -> bool:
    return address in range(first, first + 8 * _PWM_SLICE_BYTES, _PWM_SLICE_BYTES)


mem32 = _Registers()


def disable_irq() -> int:
    """Time does not pass between this and `enable_irq`, so nothing could interrupt."""
    return 0


def enable_irq(state: int) -> None:
    pass


def reset() -> None:
    chip.stop("reset")
