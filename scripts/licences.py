#!/usr/bin/env python3
"""Collects the licences of the font and of every crate the game depends on, for one platform."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
LICENCE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
SOURCE_SUFFIXES = {".rs", ".py", ".sh", ".toml", ".json", ".yml"}
UNSHIPPED_FOLDERS = {"benches", "examples", "tests"}
RULE = "=" * 79
# The first and last words of the terms that Debian keeps in /usr/share/common-licenses.
COMMON_TERMS: dict[str, tuple[str, str]] = {
    "Apache-2.0": ("TERMS AND CONDITIONS FOR USE, REPRODUCTION", "any such warranty or additional liability."),
    "GPL-2": ("GNU GENERAL PUBLIC LICENSE Version 2, June 1991", "END OF TERMS AND CONDITIONS"),
}


@dataclass
class Notice:
    """One text, and everything that comes with it."""

    text: str
    users: set[str] = field(default_factory=set)


def output_of(*command: str) -> str:
    """Runs a command, letting its own message explain a failure."""
    try:
        return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"licences.py: {error}")


def dependencies(target: str) -> list[Json]:
    """The crates reached through normal dependencies; build and test ones are not shipped."""
    
    metadata: Json = json.loads(
        output_of("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target)
    )
    nodes: dict[str, Json] = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    reached: set[str] = set()
    pending: list[str] = [metadata["resolve"]["root"]]
    while pending:
        for edge in nodes[pending.pop()]["deps"]:
            is_normal = any(use["kind"] is None for use in edge["dep_kinds"])
            if is_normal and edge["pkg"] not in reached:
                reached.add(edge["pkg"])
                pending.append(edge["pkg"])
    crates = [crate for crate in metadata["packages"] if crate["id"] in reached]
    return sorted(crates, key=lambda crate: (crate["name"], crate["version"]))


def licence_files(crate: Json) -> Iterator[Path]:
    """Looks in subfolders too, where bundled fonts and tables keep their own licences."""
    folder = Path(crate["manifest_path"]).parent
    if crate["license_file"]:
        yield folder / crate["license_file"]
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.suffix in SOURCE_SUFFIXES or UNSHIPPED_FOLDERS.intersection(parts):
            continue
        is_font_licence = path.parent.name == "fonts" and path.suffix == ".txt"
        if (is_font_licence or any(map(LICENCE_NAME.search, parts))) and path.is_file():
            yield path


def with_common_terms_named(text: str) -> str:
    """Debian's policy is to point to these terms. What stands around them, such as a copyright line, stays."""
    for name, ends in COMMON_TERMS.items():
        first, last = (r"\s+".join(map(re.escape, end.split())) for end in ends)
        pointer = f"[The terms are in /usr/share/common-licenses/{name}.]"
        text = re.sub(f"{first}.*?{last}", pointer, text, flags=re.DOTALL)
    return text


def report(crates: list[Json], is_for_debian: bool) -> str:
    """An index of the crates, then each distinct text once."""
    notices: dict[str, Notice] = {}

    def add(user: str, path: Path) -> None:
        text = path.read_text(encoding="utf-8-sig", errors="replace").strip("\n")
        if is_for_debian:
            text = with_common_terms_named(text)
        # Copies of one licence often differ only in how their lines are wrapped.
        notices.setdefault(" ".join(text.split()), Notice(text)).users.add(user)

    add("The Pretendard font", ROOT / "fonts" / "OFL.txt")
    lines: list[str] = [
        "Chagok is built with the Pretendard font (OFL-1.1) and the crates listed here.",
        "Their licence files follow the list. A crate that ships none is under the",
        "standard text of the licence named beside it.",
        "",
    ]
    for crate in crates:
        name = f"{crate['name']} {crate['version']}"
        lines.append(f"{name}: {crate['license'] or 'see its licence file'}")
        credits = (", ".join(crate["authors"]), crate["repository"])
        lines.extend(f"    {credit}" for credit in credits if credit)
        for path in licence_files(crate):
            add(name, path)
    for notice in notices.values():
        lines.extend(["", RULE, *sorted(notice.users), RULE, "", notice.text])
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the text file to write")
    parser.add_argument("--debian", action="store_true", help="point to the licences that every Debian system has")
    parser.add_argument("--target", help="another platform, as rustc names it")
    arguments: argparse.Namespace = parser.parse_args()
    output: Path = arguments.output
    target: str = arguments.target or output_of("rustc", "--print", "host-tuple").strip()
    output.write_text(report(dependencies(target), arguments.debian), encoding="utf-8")


if __name__ == "__main__":
    main()
