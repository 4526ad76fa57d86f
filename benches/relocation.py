#!/usr/bin/env python3
"""Pins random ranges and searches in an old commit, rechecks them at the tip, and checks each answer against git.

Exits 1 on a wrong count, on a range said to hold that is not the pinned text, or if under 98% of the
ranges whose text still stands once in their file are found.
"""

import argparse
import json
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from common import BINARY, git, grep_count, run


def lines_at(repo: Path, commit: str, path: str) -> list[bytes]:
    text = run(["git", "show", f"{commit}:{path}"], repo, ok=(0, 128))
    return [line.removesuffix(b"\r") for line in text.removesuffix(b"\n").split(b"\n")] if text else []


def copies(text: list[bytes], lines: list[bytes]) -> int:
    return sum(lines[start : start + len(text)] == text for start, line in enumerate(lines) if line == text[0])


def pin(repo: Path, binary: str, rng: random.Random, ranges: int, searches: int) -> None:
    files = [path for path in git(repo, "grep", "-zIl", "-e", "").split("\0") if path]
    run([binary, "add", "Sample"], repo)
    words: list[str] = []
    for path in rng.choices(files, k=ranges):
        lines = lines_at(repo, "HEAD", path)
        start = rng.randint(1, len(lines))
        end = min(len(lines), start + rng.choice([0, 0, 1, 2, 4, 9, 19]))
        run([binary, "attach", "1", f"{path}:{start}-{end}"], repo)
        words += re.findall(r"[A-Za-z_]{4,}", b" ".join(lines[start - 1 : end]).decode(errors="replace"))
    shapes = ["{0}", "{0}|{1}", r"\b{0}\b", "{0}[^a-z]", r"^\s*{0}", "{0}.*{1}", r"\<({0}|{1})s?\>"]
    for _ in range(searches):
        pattern = rng.choice(shapes).format(*rng.sample(words, 2))
        run([binary, "attach", "1", "--search", pattern, *["-i"] * (rng.random() < 0.3)], repo)


def judge(repo: Path, items: list[dict[str, Any]], old: str, tip: str) -> Counter[str]:
    tally: Counter[str] = Counter()
    for item in items:
        if "pattern" in item:
            truth = [grep_count(repo, item["pattern"], item["case_insensitive"], commit) for commit in (old, tip)]
            tally["searches"] += 1
            tally["wrong counts"] += item["hits"] != truth[1] or item["pinned_hits"] not in (None, truth[0])
            continue
        path, span = item["pinned"]["path"], item["pinned"]["lines"]
        text = lines_at(repo, old, path)[span["start"] - 1 : span["end"]]
        holds = item["status"] in ("current", "moved")
        tally[item["status"]] += 1
        if holds:
            found = lines_at(repo, tip, item["path"])[item["lines"]["start"] - 1 : item["lines"]["end"]]
            tally["wrong texts"] += found != text
        if copies(text, lines_at(repo, tip, path)) == 1:
            tally["still once"] += 1
            tally["of those found"] += holds
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--binary", type=lambda path: str(Path(path).resolve()), default=BINARY)
    parser.add_argument("--back", type=int, default=300, help="how many first-parent commits ago to pin")
    parser.add_argument("--ranges", type=int, default=200)
    parser.add_argument("--searches", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        full, shallow = Path(scratch, "full"), Path(scratch, "shallow")
        git(Path.cwd(), "clone", "-q", str(args.repository), str(full))
        git(full, "clone", "-q", "--depth=1", full.as_uri(), str(shallow))
        tip, old = git(full, "rev-parse", "HEAD", f"HEAD~{args.back}").split()
        git(full, "checkout", "-q", old)
        pin(full, args.binary, random.Random(args.seed), args.ranges, args.searches)
        git(full, "checkout", "-q", tip)
        (shallow / "claims.json").write_bytes((full / "claims.json").read_bytes())
        tallies = {}
        for name, clone in [("with history", full), ("depth 1", shallow)]:
            report = json.loads(run([args.binary, "recheck", "--json"], clone, ok=(0, 1)))
            tallies[name] = tally = judge(full, report["items"], old, tip)
            print(f"{name}: " + ", ".join(f"{key} {count}" for key, count in sorted(tally.items())))
    wrong = any(tally["wrong counts"] or tally["wrong texts"] for tally in tallies.values())
    return int(wrong or tallies["with history"]["of those found"] < 0.98 * tallies["with history"]["still once"])


if __name__ == "__main__":
    sys.exit(main())
