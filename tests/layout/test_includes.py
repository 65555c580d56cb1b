"""Includes point one way between the rooms of docs/architecture.md."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = "include"
CORE = [
    f"src/{name}"
    for name in ("kernel", "walk", "render", "base", "accel", "device", "cpu", "cuda", "scene")
]
OUTER = ["src/io", "apps", "bench", "examples", "python"]
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)[>"]', re.MULTILINE)


def room_of(path):
    rooms = [room for room in (PUBLIC, *CORE, *OUTER) if path.is_relative_to(ROOT / room)]
    assert rooms, f"{path} is in no room"
    return rooms[0]


def may_include(room, other):
    if other in (room, PUBLIC):
        return True
    if room == "src/scene" and other in ("src/cpu", "src/cuda"):
        return False
    return room in CORE and other in CORE[: CORE.index(room)]


def included_files(source):
    for bracket, name in INCLUDE.findall(source.read_text()):
        nearby = source.parents if bracket == '"' else []
        places = [folder / name for folder in (*nearby, ROOT / "src", ROOT / PUBLIC)]
        found = [p.resolve() for p in places if p.is_relative_to(ROOT) and p.is_file()]
        yield from found[:1]


def all_includes():
    for top in (PUBLIC, "src", *OUTER[1:]):
        for source in (ROOT / top).rglob("*"):
            if source.suffix in (".c", ".h", ".cu", ".cuh"):
                yield from ((source, header) for header in included_files(source))


def test_each_room_includes_only_what_it_may():
    includes = list(all_includes())
    assert {room_of(source) for source, _ in includes} >= {"src/walk", "src/io", "apps"}
    assert [
        f"{source.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
        for source, header in includes
        if not may_include(room_of(source), room_of(header))
    ] == []


def test_the_core_does_not_include_file_formats():
    formats = ROOT / PUBLIC / "splatray/io"
    assert [
        source
        for source, header in all_includes()
        if room_of(source) in CORE and formats in (header.parent, header.with_suffix(""))
    ] == []


@pytest.mark.parametrize(
    ("room", "other"),
    [
        ("src/kernel", "src/walk"),
        ("src/scene", "src/cpu"),
        ("src/scene", "src/cuda"),
        ("src/scene", "src/io"),
        ("src/io", "src/base"),
        ("apps", "src/io"),
        (PUBLIC, "src/kernel"),
    ],
)
def test_the_rule_refuses(room, other):
    assert not may_include(room, other)
