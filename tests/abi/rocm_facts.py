"""Prints ROCm 6.3's constants and layouts as C++ assertions about the headers in use.

AMD compiled `hip-python` against its own headers. Its module holds their values and sizes, and its
Cython declarations hold each struct's fields, in order and with their types.
"""

import enum
import importlib
import re
from collections.abc import Iterator
from pathlib import Path

HIP = importlib.import_module("hip.hip")

# These describe AMD's hardware descriptors, which no program builds.
HARDWARE_CONSTANT = re.compile(r"HIP_(IMAGE|SAMPLER|TEXTURE)_OBJECT_")
# Cython declares neither bit-fields nor unnamed unions, so only their sizes are known.
SIZE_ONLY = {"hipDeviceArch_t", "hipGraphNodeParams"}
RECORD = re.compile(r"^ *c(?:type)?def (struct|union) (\w+).*:\n((?: +\w.*\n)+)", re.MULTILINE)
UNNAMED = re.compile(r"_(struct|union)_\d+$")

Fields = list[tuple[str, str]]


def constants() -> Iterator[tuple[str, int]]:
    for name, item in vars(HIP).items():
        if type(item) is int and not HARDWARE_CONSTANT.match(name):
            yield name, item
        elif isinstance(item, enum.EnumMeta):
            members: dict[str, enum.Enum] = dict(item.__members__)
            yield from ((member, constant.value) for member, constant in members.items())


def records() -> Iterator[tuple[str, str, Fields]]:
    declarations = Path(str(HIP.__file__)).with_name("chip.pxd").read_text()
    for kind, name, body in RECORD.findall(declarations):
        if body.strip() != "pass":
            lines = (line.strip().rpartition(" ") for line in body.splitlines())
            yield kind, name, [(field_type, field) for field_type, _, field in lines]


def paths(name: str, fields: dict[str, Fields]) -> Iterator[str]:
    """Each member of a record, those of its unnamed records included."""
    for field_type, field in fields[name]:
        yield field
        if UNNAMED.search(field_type):
            yield from (f"{field}.{inner}" for inner in paths(field_type, fields))


def main() -> None:
    print("#include <hip/hip_runtime_api.h>\n#include <hip/library_types.h>")
    print("template <class T> using Type = T;")
    for name, value in constants():
        if name.startswith("HIP_LAUNCH_PARAM"):
            print(f"static_assert(__builtin_constant_p(0) ? (long){name} == {value} : 0);")
        else:
            print(f"static_assert((int){name} == (int){value});")

    fields: dict[str, Fields] = {}
    for kind, name, members in records():
        fields[name] = members
        copy = name if UNNAMED.search(name) else f"amd_{name}"
        print(kind, copy, "{", *(f"Type<{type_}> {field};" for type_, field in members), "};")
        if copy == name:
            continue
        print(f"static_assert(sizeof({name}) == {getattr(HIP, name)().c_sizeof()});")
        for path in [] if name in SIZE_ONLY else paths(name, fields):
            print(f"static_assert(offsetof({name}, {path}) == offsetof({copy}, {path}));")
            print(f"static_assert(sizeof({name}::{path}) == sizeof({copy}::{path}));")


main()
