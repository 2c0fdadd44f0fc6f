"""Imports tankbridge's own `firmware` or `hil` in a project that may have a package of that name."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).parents[1]
_set_aside: dict[str, dict[str, ModuleType]] = {}


@contextmanager
def own(package: str) -> Iterator[None]:
    """Within the block the name is tankbridge's. Afterwards it is as it was, so the project can still import its own.

    What is imported within must therefore do all its own importing at the top of its modules.
    """
    source = ROOT / package / "__init__.py"
    if getattr(sys.modules.get(package), "__file__", None) == str(source):
        yield
        return
    theirs = _take(package)
    try:
        if package in _set_aside:
            sys.modules.update(_set_aside[package])
        else:
            _load(package, source)
        yield
    finally:
        _set_aside[package] = _take(package)
        sys.modules.update(theirs)


def _take(package: str) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == package}


def _load(package: str, source: Path) -> None:
    spec = spec_from_file_location(package, source)
    assert spec
    assert spec.loader
    module = sys.modules[package] = module_from_spec(spec)
    spec.loader.exec_module(module)
