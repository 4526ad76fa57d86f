#!/usr/bin/env python3
"""Anchors random symbols, runs a formatter, and then changes one token in each symbol.

Only symbols whose text the formatter changes are drawn, so give it another style than the project's.
It is run in a clone, with the paths of the files added to its command:

    benches/symbols.py ~/src/jsoup '*.java' -- google-java-format --replace

Exits 1 unless every anchor survives the formatter and notices its changed token.
"""

import argparse
import json
import random
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import BINARY, git, run

HOLDS = ("current", "moved")
# Comments and strings are matched first, so that no word inside them is taken for a name.
TOKEN = re.compile(
    rb"""/\*.*?\*/ | (?://|\#(?!\s*define\b))[^\n]*
    | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\\n])*' | (?P<name>\b[A-Za-z_]\w*)""",
    re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True)
class Symbol:
    path: str
    name: str
    start: int
    end: int

    def text(self, data: bytes) -> bytes:
        return b"\n".join(data.splitlines()[self.start - 1 : self.end])


@dataclass(frozen=True)
class Clone:
    root: Path
    binary: str

    def ask(self, *args: str) -> dict[str, Any]:
        return dict(json.loads(run([self.binary, *args, "--json"], self.root, ok=(0, 1))))

    def symbols(self) -> list[Symbol]:
        return [
            Symbol(found["path"], "::".join([*found.get("within", []), found["name"]]), **found["lines"])
            for found in self.ask("audit")["build"]["definitions"]
            if found["kind"] in ("symbol", "test")
        ]

    def attach(self, symbol: Symbol, position: int | None) -> bool:
        """Whether it is now anchored by its tokens, which it is not in a file that does not parse."""
        catalog = self.root / "claims.json"
        before = catalog.read_bytes()
        locator = f"{symbol.path}#{symbol.name}" + (f"@{position}" if position else "")
        answer = run([self.binary, "attach", "1", locator, "--json"], self.root, ok=(0, 1, 2))
        evidence = json.loads(answer or "{}")
        lines = {"start": symbol.start, "end": symbol.end}
        pinned = evidence.get("ext", {}).get("symbol")
        if pinned and not pinned.get("unparsed") and evidence["anchor"]["file"]["lines"] == lines:
            return True
        catalog.write_bytes(before)
        return False

    def recheck(self) -> list[dict[str, Any]]:
        return list(self.ask("recheck")["items"])


def draw(clone: Clone, formatted: dict[str, bytes], count: int, rng: random.Random) -> list[Symbol]:
    """Attaches symbols whose text is not in the formatted file."""
    symbols = [symbol for symbol in clone.symbols() if symbol.path in formatted]
    drawn: list[Symbol] = []
    for symbol in rng.sample(symbols, len(symbols)):
        if len(drawn) == count:
            break
        text = symbol.text((clone.root / symbol.path).read_bytes())
        if b"\n" + text + b"\n" in b"\n".join([b"", *formatted[symbol.path].splitlines(), b""]):
            continue
        overloads = [other for other in symbols if (other.path, other.name) == (symbol.path, symbol.name)]
        if clone.attach(symbol, overloads.index(symbol) + 1 if len(overloads) > 1 else None):
            drawn.append(symbol)
        else:
            print(f"passed over: {symbol.path}#{symbol.name}")
    return drawn


def with_changed_name(data: bytes, symbol: Symbol, rng: random.Random) -> bytes:
    """Adds a letter to one word on the symbol's lines. Its own name and most keywords are left alone."""
    lines = data.splitlines(keepends=True)
    start = sum(map(len, lines[: symbol.start - 1]))
    end = sum(map(len, lines[: symbol.end]))
    words = [token for token in TOKEN.finditer(data, start, end) if token["name"]]
    others = [word for word in words if word["name"].decode() not in symbol.name.split("::")]
    # A changed keyword only shows that the file no longer parses. Keywords are bare lower-case words.
    names = [word for word in others if not word["name"].islower() or data[word.end() :][:1] in b".,=[_"]
    offset = rng.choice(names or others or words).end()
    return data[:offset] + b"q" + data[offset:]


def count_noticed(clone: Clone, drawn: list[Symbol], rng: random.Random) -> int:
    """Changes each symbol in turn, in the text that it was anchored to."""
    noticed = 0
    for index, symbol in enumerate(drawn):
        file = clone.root / symbol.path
        original = file.read_bytes()
        file.write_bytes(with_changed_name(original, symbol, rng))
        if clone.recheck()[index]["status"] in HOLDS:
            print(f"not noticed: {symbol.path}#{symbol.name}\n{git(clone.root, 'diff', '-U0', '--', symbol.path)}")
        else:
            noticed += 1
        file.write_bytes(original)
    return noticed


def count_held(clone: Clone, drawn: list[Symbol], formatted: dict[str, bytes]) -> int:
    for path, data in formatted.items():
        (clone.root / path).write_bytes(data)
    held = 0
    for symbol, item in zip(drawn, clone.recheck(), strict=True):
        if item["status"] in HOLDS:
            held += 1
        else:
            print(f"{item['status']} after formatting: {symbol.path}#{symbol.name} at line {symbol.start}")
    return held


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("glob", help="a git pathspec for the files to format")
    parser.add_argument("formatter", nargs="+", help="a command that rewrites files in place, after --")
    parser.add_argument("--binary", type=lambda path: str(Path(path).resolve()), default=BINARY)
    parser.add_argument("--symbols", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    with tempfile.TemporaryDirectory() as scratch:
        clone = Clone(Path(scratch, "clone"), args.binary)
        git(Path.cwd(), "clone", "-q", "--shared", str(args.repository), str(clone.root))
        paths = [path for path in git(clone.root, "ls-files", "-z", "--", args.glob).split("\0") if path]
        # Formatters that are also linters exit 1 or 2 over what they cannot mend.
        run([*args.formatter, *paths], clone.root, ok=(0, 1, 2))
        formatted = {path: (clone.root / path).read_bytes() for path in paths}
        git(clone.root, "checkout", "-q", ".")

        run([clone.binary, "add", "Sample"], clone.root)
        drawn = draw(clone, formatted, args.symbols, rng)
        if not drawn:
            sys.exit("The formatter changed no symbol that can be anchored.")
        noticed = count_noticed(clone, drawn, rng)
        held = count_held(clone, drawn, formatted)
    print(f"{len(drawn)} symbols: {held} hold after formatting, {noticed} notice a changed token")
    return int(not held == noticed == args.symbols)


if __name__ == "__main__":
    sys.exit(main())
