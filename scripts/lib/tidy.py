#!/usr/bin/env python3
"""Runs clang-tidy on the project's C and C++, once for each way in which a file is compiled.

Usage: tidy.py BUILD_TREE [FILE...]
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# For files that only a script builds, such as the fuzz targets.
DEFAULT_FLAGS = ["-std=c11", *(f"-I{ROOT / name}" for name in ("include", "src", "tests"))]


def tracked_sources() -> list[str]:
    listing = subprocess.check_output(["git", "ls-files", "*.c", "*.cpp"], cwd=ROOT, text=True)
    return [str(ROOT / name) for name in listing.splitlines()]


def jobs_for(tree: Path, sources: list[str]) -> list[tuple[str, list[str]]]:
    """A file that several targets share is checked once, and a kernel once per instruction set."""
    flags: dict[str, dict[str, list[str]]] = {}
    for entry in json.loads((tree / "compile_commands.json").read_text()):
        words = [word for word in shlex.split(entry["command"])
                 if not word.startswith(("-DC2D_ONLY_QUERY=", "-fno-ipa-ra"))]
        instruction_set = "".join(re.findall(r"-DC2D_SIMD_\w+", entry["command"]))
        source = str(Path(entry["file"]).resolve())
        flags.setdefault(source, {})[instruction_set] = words[1:words.index("-o")]
    jobs = []
    for source in sources:
        if source in flags:
            jobs += [(source, variant) for variant in flags[source].values()]
        elif Path(source).is_relative_to(ROOT / "bench"):
            print(f"not checked, for want of its peer: {source}")
        else:
            jobs.append((source, DEFAULT_FLAGS))
    return jobs


def check(job: tuple[str, list[str]]) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", job[0], "--", *job[1]], text=True,
                            capture_output=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> None:
    sources = [str(Path(name).resolve()) for name in sys.argv[2:]] or tracked_sources()
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))) as pool:
        results = list(pool.map(check, jobs_for(Path(sys.argv[1]), sources)))
    print(f"clang-tidy: {results.count(False)} of {len(results)} compilations have findings")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
