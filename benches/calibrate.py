#!/usr/bin/env python3
"""Fits an assertion's confidence to meta-analyses, and measures it on reviews that it was not fitted on.

Each line of the data is {"review", "trials": [{"stance", "n"}], "outcome"}. The binary weighs the trials, so its
rules are not repeated here. Exits 1 if a target is missed, or if the binary's confidence is not this fit's.
"""

import argparse
import json
import math
import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import BINARY, git, run

FOLDS, BINS = 5, 10
OPPOSITE = {"supports": "refutes", "refutes": "supports"}


@dataclass
class Case:
    fold: int
    trials: Counter[str]
    neutral_weight: int
    outcome: str
    # The stance that the assertion's confidence is about.
    side: str
    confidence: float

    def features(self, side: str) -> list[float]:
        return [1, *map(math.log1p, (self.trials[side], self.trials[OPPOSITE[side]], self.neutral_weight / 100))]


def weigh(binary: str, rows: list[dict[str, Any]], repo: Path) -> list[Case]:
    trials = [
        {
            "claim": number,
            "locator": f"trial {index}",
            "tier": "RCT",
            "stance": trial["stance"],
            "sample_size": trial["n"],
        }
        for number, row in enumerate(rows, 1)
        for index, trial in enumerate(row["trials"])
    ]
    (repo / "claims.json").unlink(missing_ok=True)
    (repo / "claims.jsonl").write_text("\n".join(json.dumps({"statement": f"Effect {n}"}) for n in range(len(rows))))
    (repo / "trials.jsonl").write_text("\n".join(map(json.dumps, trials)))
    run([binary, "import", "claims.jsonl", "trials.jsonl"], repo)
    cases = []
    for number, row in enumerate(rows, 1):
        assertion = json.loads(run([binary, "assert", str(number), "--health"], repo))
        stances = Counter(source["stance"] for source in assertion["evidence"])
        neutral = sum(source["weight"] for source in assertion["evidence"] if source["stance"] == "neutral")
        side = "refutes" if assertion["verdict"] == "AGAINST" else "supports"
        cases.append(
            Case(
                zlib.crc32(row["review"].encode()) % FOLDS,
                stances,
                neutral,
                row["outcome"],
                side,
                assertion["confidence"],
            )
        )
    return cases


def predict(factors: list[float], features: list[float]) -> float:
    return 1 / (1 + math.exp(-sum(a * b for a, b in zip(factors, features, strict=True))))


def fit(cases: list[Case]) -> list[float]:
    """Logistic regression with a slight ridge, by Newton steps on one factor at a time. Both directions are data."""
    data = [(case.features(side), case.outcome == side) for case in cases for side in OPPOSITE]
    factors = [0.0] * len(data[0][0])
    for _ in range(150):
        for index in range(len(factors)):
            chances = [(x[index], predict(factors, x), y) for x, y in data]
            slope = sum(x * (p - y) for x, p, y in chances) + factors[index]
            factors[index] -= slope / (sum(x * x * p * (1 - p) for x, p, _ in chances) + 1)
    return [round(factor, 3) for factor in factors]


def plot(bins: list[tuple[float, float, int]]) -> str:
    def x(value: float) -> float:
        return round(55 + 300 * value, 1)

    def y(value: float) -> float:
        return round(315 - 300 * value, 1)

    marks = [
        f'<circle cx="{x(said)}" cy="{y(seen)}" r="{2 + math.sqrt(size) / 3:.1f}" fill="#2f69a8"/>'
        for said, seen, size in bins
    ]
    for tick in (0, 0.25, 0.5, 0.75, 1):
        marks.append(f'<text x="{x(tick)}" y="332">{tick}</text><text x="38" y="{y(tick) + 4}">{tick}</text>')
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="375" height="360" font-family="sans-serif" font-size="12"'
            ' text-anchor="middle"><rect width="375" height="360" fill="#fff"/>',
            '<path d="M55 15V315H355M55 315L355 15" fill="none" stroke="#999"/>',
            *marks,
            '<text x="205" y="352">Confidence</text>',
            '<text transform="translate(14 165) rotate(-90)">Share that the full review bore out</text></svg>\n',
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--binary", type=lambda path: str(Path(path).resolve()), default=BINARY)
    parser.add_argument("--plot", type=Path, help="write the reliability plot here, as SVG")
    args = parser.parse_args()
    reviews = defaultdict(list)
    for row in map(json.loads, args.data.read_text().splitlines()):
        reviews[row["review"]].append(row)
    with tempfile.TemporaryDirectory() as scratch:
        git(Path(scratch), "init", "-q")
        cases = [case for rows in reviews.values() for case in weigh(args.binary, rows, Path(scratch))]

    by_fold = [fit([case for case in cases if case.fold != fold]) for fold in range(FOLDS)]
    held_out = [(predict(by_fold[case.fold], case.features(case.side)), case.outcome == case.side) for case in cases]
    groups = [[pair for pair in held_out if min(int(pair[0] * BINS), BINS - 1) == index] for index in range(BINS)]
    bins = [
        (sum(p for p, _ in group) / len(group), sum(y for _, y in group) / len(group), len(group))
        for group in groups
        if group
    ]
    error = sum(abs(said - seen) * size for said, seen, size in bins) / len(cases)
    brier = sum((p - y) ** 2 for p, y in held_out) / len(cases)
    factors = fit(cases)
    drift = max(abs(predict(factors, case.features(case.side)) - case.confidence) for case in cases)
    print(
        f"{len(cases)} analyses in {len(reviews)} reviews; held out: calibration error {error:.3f}, Brier {brier:.3f}"
    )
    print(f"fit on all: {factors}; the binary differs from it by at most {drift:.3f}")
    if args.plot:
        args.plot.write_text(plot(bins))
    return int(error > 0.05 or brier > 0.135 or drift > 0.011)


if __name__ == "__main__":
    sys.exit(main())
