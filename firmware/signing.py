"""How the tank knows its own bridge: by HMAC-SHA256, which MicroPython lacks, under a secret that the two share."""

import json
from binascii import hexlify
from hashlib import sha256

TAG_BYTES = 16
UPDATE = b'{"v":1,"type":"update",'  # how each message of an update begins
_BLOCK_BYTES = 64
_SUMMONS_LASTS_MS = 5000


class Signer:
    def __init__(self, secret: str) -> None:
        key = secret.encode()
        key = sha256(key).digest() if len(key) > _BLOCK_BYTES else key
        key += bytes(_BLOCK_BYTES - len(key))
        self._inner, self._outer = bytes([byte ^ 0x36 for byte in key]), bytes([byte ^ 0x5C for byte in key])

    def digest(self, message: bytes) -> bytes:
        digest: bytes = sha256(self._outer + sha256(self._inner + message).digest()).digest()
        return digest

    def proof(self, message: bytes) -> bytes:
        return hexlify(self.digest(message)[:TAG_BYTES])


def is_summons(payload: bytes, key: str, boot: str, now_ms: int) -> bool:
    """Whether it is the bridge's call to be updated. That is good for one moment of one boot, and never again."""
    try:
        message = json.loads(payload)
        if not 0 <= now_ms - message["ms"] <= _SUMMONS_LASTS_MS:
            return False
        return bool(Signer(key).proof(f"summons {boot} {message['ms']}".encode()).decode() == message["proof"])
    except (ValueError, TypeError, KeyError, RuntimeError, MemoryError):  # the last two: deep nests
        return False
