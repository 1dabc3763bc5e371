#!/usr/bin/env python3
"""Records what programs built against collide2d rely on, and checks that all of it still holds.

Usage: abi.py check|renew LIBRARY...    (built with debug information)
       abi.py self-test

libabigail compares the libraries' symbols and the types that they reach. It cannot see constants,
which cross the API as plain integers, and once told to allow a struct to grow it overlooks other
changes to that struct. So the headers are also listed, one fact a line, and no line may go.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FACTS = "headers.txt"
MAY_CHANGE = ("C2D_VERSION_MINOR", "C2D_VERSION_PATCH", "C2D_API")


def preprocess(include: Path, *options: str) -> str:
    source = "".join(f'#include "{header}"\n' for header in sorted(include.glob("*/*.h")))
    return subprocess.check_output(["clang", "-xc", "-", f"-I{include}", *options], input=source,
                                   text=True)


def constant_value(node: dict[str, Any]) -> str:
    if "value" in node:
        return str(node["value"])
    values = [child for child in node.get("inner", []) if not child["kind"].endswith("Comment")]
    return constant_value(values[0]) if values else sys.exit(f"{node['name']} has no value")


def facts_of(node: dict[str, Any]) -> Iterator[str]:
    name, children = node["name"], node.get("inner", [])
    fields = [child for child in children if child["kind"] == "FieldDecl"]
    if node["kind"] in ("FunctionDecl", "TypedefDecl"):
        yield f"{node['kind'].removesuffix('Decl').lower()} {name}: {node['type']['qualType']}"
    for index, field in enumerate(fields):
        yield f"field {name} {index}: {field['type']['qualType']} {field['name']}"
    if fields and fields[0]["name"] == "size":
        yield f"growable {name}"
    elif fields:
        yield f"frozen {name}: {len(fields)} fields"
    for child in children:
        if child["kind"] == "EnumConstantDecl" and child["name"] not in MAY_CHANGE:
            yield f"constant {child['name']}: {constant_value(child)}"


def header_facts(include: Path) -> set[str]:
    tree = json.loads(preprocess(include, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    facts = {fact for node in tree["inner"] if node.get("name", "").startswith("c2d_")
             for fact in facts_of(node)}
    macros = re.findall(r"#define (C2D_\w+) (.+)", preprocess(include, "-E", "-dM"))
    return facts | {f"macro {name}: {text}" for name, text in macros if name not in MAY_CHANGE}


def record_name(library: Path) -> str:
    return library.name.partition(".")[0] + ".abi"


def hiding_opaque_types(facts: set[str]) -> str:
    """libabigail tells public headers by their base names, which some private ones share. Under
    this label, its own for private types, a struct is recorded as a bare declaration."""
    names = set(re.findall(r"typedef (\w+): struct", "\n".join(facts)))
    opaque = names - {fact.split()[1] for fact in facts if fact.startswith("field")}
    return ("[suppress_type]\nlabel = Artificial private types suppression specification\n"
            f"type_kind = struct\nname_regexp = ^({'|'.join(opaque)})$\ndrop = yes\n")


def record(include: Path, libraries: list[Path], folder: Path) -> None:
    facts = header_facts(include)
    folder.mkdir(exist_ok=True)
    (folder / FACTS).write_text("".join(f"{fact}\n" for fact in sorted(facts)))
    with tempfile.NamedTemporaryFile("w", buffering=1) as hidden:
        hidden.write(hiding_opaque_types(facts))
        for library in libraries:
            text = subprocess.check_output(
                ["abidw", "--suppressions", hidden.name, "--drop-undefined-syms",
                 "--exported-interfaces-only", "--no-corpus-path", "--no-comp-dir-path",
                 "--no-show-locs", "--short-locs", "--no-architecture", "--no-elf-needed",
                 "--type-id-style", "hash", library], text=True)
            if "<function-decl" not in text:
                sys.exit(f"{library} has no debug information")
            (folder / record_name(library)).write_text(text)


def breaks(include: Path, libraries: list[Path], baseline: Path) -> dict[str, str]:
    """What each of the two checks objects to."""
    old = set((baseline / FACTS).read_text().splitlines())
    found = {"abidiff": ""}
    with tempfile.TemporaryDirectory() as scratch:
        now = Path(scratch)
        record(include, libraries, now)
        gone = old - set((now / FACTS).read_text().splitlines())
        found["headers"] = "".join(f"no longer true: {fact}\n" for fact in sorted(gone))
        growable = "|".join(fact.split()[1] for fact in old if fact.startswith("growable"))
        (now / "allowed").write_text(f"[suppress_type]\nname_regexp = ^({growable})$\n"
                                     "has_data_member_inserted_at = end\n")
        for name in map(record_name, libraries):
            result = subprocess.run(
                ["abidiff", "--no-added-syms", "--suppressions", now / "allowed", baseline / name,
                 now / name], text=True, capture_output=True, check=False)
            if result.returncode != 0:
                found["abidiff"] += f"{name}: {result.stdout}{result.stderr}"
    return {check: report for check, report in found.items() if report}


# The replacements made in a copy of the sources, and the checks that must then object.
EXPERIMENTS: list[tuple[str, dict[str, str], set[str]]] = [
    ("nothing", {}, set()),
    ("add a function", {"C2D_API void c2d_free(": "C2D_API int c2d_new(void);\n"
                        "C2D_API void c2d_free(",
                        "\nvoid c2d_free(": "\nint c2d_new(void) { return 1; }\nvoid c2d_free("},
     set()),
    ("add a constant", {"C2D_OK = 0,": "C2D_OK = 0, C2D_ERROR_NEW = 99,"}, set()),
    ("grow a growable struct", {"} c2d_renderer;": "void *more;\n} c2d_renderer;"}, set()),
    ("change an opaque struct", {"int32_t references;": "int32_t more[9], references;"}, set()),
    ("remove a function", {"C2D_API void c2d_clear_error(void);": ""}, {"abidiff", "headers"}),
    ("change an argument", {"float y, float radians)": "float y, double radians)"},
     {"abidiff", "headers"}),
    ("grow a frozen struct", {"} c2d_pose;": "float scale;\n} c2d_pose;"}, {"abidiff", "headers"}),
    ("insert a field", {"    c2d_box view;": "    double more;\n    c2d_box view;"}, {"headers"}),
    ("change a field and grow", {"    float tolerance;": "    int32_t tolerance;",
                                 "} c2d_renderer;": "void *more;\n} c2d_renderer;"}, {"headers"}),
    ("change a constant", {"C2D_ERROR_IO = 8": "C2D_ERROR_IO = 99"}, {"headers"}),
    ("remove a constant", {"C2D_SVG_Y_UP = 1": "C2D_SVG_OTHER = 1"}, {"headers"}),
    ("change a macro", {"C2D_NO_PART UINT32_MAX": "C2D_NO_PART INT32_MAX"}, {"headers"}),
]


def build_altered(folder: Path, replacements: dict[str, str]) -> Path:
    """Builds a slice of the core that is small enough to be built a dozen times."""
    for part in ("include", "src/base", "src/draw", "src/exact", "src/spatial", "src/convex",
                 "src/shape"):
        shutil.copytree(ROOT / part, folder / part, dirs_exist_ok=True)
    for old, new in replacements.items():
        files = [file for file in folder.rglob("*.[ch]") if old in file.read_text()]
        if not files:
            sys.exit(f"the self-test cannot find {old!r}")
        for file in files:
            file.write_text(file.read_text().replace(old, new))
    subprocess.check_call(
        ["gcc", "-g", "-w", "-shared", "-fPIC", "-fvisibility=hidden", "-Iinclude", "-Isrc",
         '-DC2D_VERSION_TEXT="0"', *sorted(folder.glob("src/base/*.c")), "src/draw/renderer.c",
         "src/shape/shape.c", "-o", "libslice.so"], cwd=folder)
    return folder / "libslice.so"


def self_test() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        record(folder / "include", [build_altered(folder, {})], folder / "abi")
        for name, replacements, expected in EXPERIMENTS:
            library = build_altered(folder, replacements)
            found = breaks(folder / "include", [library], folder / "abi")
            print(f"{name}: {'caught by ' + ' and '.join(found) if found else 'allowed'}")
            if not expected <= found.keys() or (found and not expected):
                sys.exit("".join(found.values()) + f"expected objections from: {sorted(expected)}")


def main() -> None:
    libraries = [Path(name) for name in sys.argv[2:]]
    if sys.argv[1] == "self-test":
        self_test()
    elif sys.argv[1] == "renew":
        record(ROOT / "include", libraries, ROOT / "tests/abi")
    elif found := breaks(ROOT / "include", libraries, ROOT / "tests/abi"):
        sys.exit("".join(found.values()) + "The ABI is broken: see docs/compatibility.md.")
    else:
        print("Both libraries keep all that the baseline promises.")


if __name__ == "__main__":
    main()
