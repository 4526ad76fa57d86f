#!/usr/bin/env python3
"""Shows which audit findings a change adds, removes or changes, over a folder of clones.

Each clone is CLONES/OWNER+NAME or CLONES/OWNER+NAME/repo, bare or not. It is audited at its HEAD,
and only read. Exits 0 if the binaries agree, 1 if they differ, and 2 if an audit failed.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import ENV

Json = dict[str, Any]


class Failure(Exception):
    """A clone could not be audited."""


@dataclass(frozen=True)
class Finding:
    severity: str
    place: str
    title: str

    def __str__(self) -> str:
        return f"{self.severity:6}  {self.place}  {self.title}"


def output_of(argv: list[str], cwd: Path, ok: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(argv, cwd=cwd, env=ENV, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode not in ok:
        said = (done.stderr or done.stdout).strip()
        raise Failure(f"{argv[0]} exited with {done.returncode}: {said[:500]}")
    return done.stdout


class Auditor:
    """One binary, and optionally a folder in which its results are kept between runs."""

    def __init__(self, binary: Path, keep: Path | None = None) -> None:
        self.binary = str(binary.resolve())
        self.folder = keep / hashlib.sha256(binary.read_bytes()).hexdigest()[:16] if keep else None

    def registry(self, clone: Path) -> Json:
        # The audit writes a cache, so each binary gets a clone of its own that borrows the objects.
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch)
            output_of(["git", "clone", "-q", "--bare", "--shared", str(clone), "."], copy)
            commit = output_of(["git", "rev-parse", "--verify", "HEAD"], copy).strip()
            kept = self.folder / f"{commit}.json" if self.folder else None
            if kept and kept.exists():
                return dict(json.loads(kept.read_bytes()))
            text = output_of([self.binary, "--json", "audit", "--at", commit], copy, ok=(0, 1))
        try:
            registry = dict(json.loads(text))
        except ValueError as error:
            raise Failure(f"{self.binary} printed no registry: {error}") from error
        if kept:
            write_whole(kept, text)
        return registry


def write_whole(path: Path, text: str) -> None:
    """Another run that shares the folder never sees half of the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text)
    Path(file.name).replace(path)


def place_of(location: Json) -> str:
    lines = location["lines"]
    return f"{location['path']}:{lines['start']}" if lines else str(location["path"])


def findings_of(registry: Json) -> dict[str, Finding]:
    return {
        found["id"]: Finding(found["severity"], place_of(found["location"]), found["title"])
        for found in registry["plan"]["findings"] + registry["gap"]["findings"]
    }


def assessments_of(registry: Json) -> dict[str, str]:
    return {each["statement"]: each["implementation"] for each in registry["gap"]["assessments"]}


def compare(before: Json, after: Json) -> tuple[Counter[str], list[str]]:
    """How many things differ, and a line for each finding that does. Findings are matched by id."""
    old, new = findings_of(before), findings_of(after)
    tally = Counter(before=len(old), after=len(new))
    lines = []
    for key in old | new:
        if key not in new:
            tally["removed"] += 1
            lines.append(f"- {old[key]}")
        elif key not in old:
            tally["added"] += 1
            lines.append(f"+ {new[key]}")
        elif old[key] != new[key]:
            tally["changed"] += 1
            lines += [f"< {old[key]}", f"> {new[key]}"]
    was, now = assessments_of(before), assessments_of(after)
    tally["assessments"] = sum(was.get(key) != now.get(key) for key in was | now)
    return tally, lines


def summary(tally: Counter[str]) -> str:
    return (
        f"{tally['before']} -> {tally['after']} findings: {tally['added']} added, {tally['removed']} removed, "
        f"{tally['changed']} changed; {tally['assessments']} assessments changed"
    )


def clones_in(folder: Path) -> dict[str, Path]:
    clones = {}
    for entry in sorted(folder.resolve().glob("*+*")):
        for path in (entry, entry / "repo"):
            if (path / ".git").exists() or (path / "objects").is_dir():
                clones[entry.name.replace("+", "/", 1)] = path
                break
    return clones


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("before", type=Path, help="the binary without the change")
    parser.add_argument("after", type=Path, help="the binary with it")
    parser.add_argument("clones", type=Path, help="the folder of clones")
    parser.add_argument("--only", nargs="+", default=[], metavar="OWNER/NAME", help="audit only these")
    parser.add_argument("--skip", nargs="+", default=[], metavar="OWNER/NAME", help="leave these out")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the results of BEFORE here, and reuse them")
    args = parser.parse_args()
    for binary in (args.before, args.after):
        if not binary.is_file():
            parser.error(f"{binary} is not a file")
    found = clones_in(args.clones)
    only, skip = ([name.replace("+", "/", 1) for name in names] for names in (args.only, args.skip))
    for name in only:
        if name not in found:
            parser.error(f"{args.clones} has no clone of {name}")
    args.chosen = {name: found[name] for name in only or found if name not in skip}
    if not args.chosen:
        parser.error(f"{args.clones} has no clone to audit")
    return args


def main() -> int:
    args = parse_arguments()
    before, after = Auditor(args.before, args.keep), Auditor(args.after)
    total: Counter[str] = Counter()
    failures = 0
    for name, clone in args.chosen.items():
        try:
            tally, lines = compare(before.registry(clone), after.registry(clone))
        except (Failure, OSError) as error:
            print(f"{name}: not compared: {error}", flush=True)
            failures += 1
            continue
        print(f"{name}: {summary(tally)}", *lines, sep="\n  ", flush=True)
        total += tally
    print(f"{len(args.chosen) - failures} of {len(args.chosen)} compared, {summary(total)}")
    if failures:
        return 2
    return int(any(total[key] for key in ("added", "removed", "changed", "assessments")))


if __name__ == "__main__":
    sys.exit(main())
