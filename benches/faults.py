#!/usr/bin/env python3
"""Seeds one fault at a time in clones of repositories, and counts how many the audit reports.

What to break is chosen with plain searches of the documents and the code, not by asking the audit. A fault counts
as found only if a finding that was not there before names it.
"""

import argparse
import json
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from common import BINARY, git, run

SOURCE = (".rs", ".py", ".ts", ".tsx", ".js", ".go")
NOT_OURS = re.compile(r"(^|/)(_bmad|\.github|\.specify|\.cursor|\.claude|\.serena|coverage|templates)/")
GUIDE = re.compile(r"(^|/)(README|GUIDE|FAQ)\.md$|^\w*docs/")
TEST = re.compile(r"(^|/)(tests?|e2e)/|\.test\.")


@dataclass
class Fault:
    kind: str
    name: str
    # New text for each file, or None to delete it.
    edits: dict[str, str | None]


def renamed(files: dict[str, str], *patterns: str) -> dict[str, str | None]:
    edited = {path: re.sub("|".join(patterns), r"\g<0>zz", text) for path, text in files.items()}
    return {path: text for path, text in edited.items() if text != files[path]}


def function_span(path: str, text: str, name: str) -> tuple[int, int, int] | None:
    """Where a function starts, where its body starts, and where it ends, going by indentation."""
    head = rf"(?m)^([ \t]*)(?:pub |export |async |default )*(?:fn|def|function) {name}\b"
    if not (found := re.search(head, text)):
        return None
    is_python = path.endswith(".py")
    body = re.compile(r"\)[^\n]*:\n" if is_python else r"\)[^\n]*\{\n").search(text, found.end())
    closer = rf"(?m)^(?=[ ]{{0,{len(found[1])}}}\S)|\Z" if is_python else rf"(?m)^{found[1]}\}}"
    end = body and re.compile(closer).search(text, body.end())
    return (found.start(), body.end(), end.end()) if body and end else None


def task_faults(documents: dict[str, str], code: dict[str, str]) -> Iterator[Fault]:
    tasks = "\n".join(re.findall(r"(?m)^\s*- \[[xX]\].*", "\n".join(documents.values())))
    for path in sorted(set(re.findall(r"[\w./-]+/[\w.-]+", tasks)) & set(code)):
        yield Fault("delete a file that a ticked task names", path.rsplit("/")[-1], {path: None})
    for name in sorted(set(re.findall(r"`(\w{6,})(?:\([^`]*\))?`", tasks))):
        spans = {
            path: span for path, text in code.items() if name in text and (span := function_span(path, text, name))
        }
        if len(spans) == 1:
            [(path, (start, body, end))] = spans.items()
            text, indent = code[path], " " * 12
            yield Fault("delete a function that a ticked task names", name, {path: text[:start] + text[end:]})
            stub = f"{indent}# TODO\n{indent}return None\n" if path.endswith(".py") else "// TODO\nreturn null;\n}"
            if not TEST.search(path):
                yield Fault("stub a function that a ticked task names", name, {path: text[:body] + stub + text[end:]})


def guide_faults(guides: str, code: dict[str, str], manifests: dict[str, str]) -> Iterator[Fault]:
    product = {path: text for path, text in code.items() if not TEST.search(path)}
    everything = "\n".join(product.values())
    for flag in sorted(set(re.findall(r"(?m)(?:^|\$ |`)(?:\w[\w -]* )?--([a-z][a-z-]{3,})", guides))):
        field = flag.replace("-", "_")
        declared = rf'#\[arg\(long[^\]]*\]\s*pub {field}:|fn name_long[^\n]*\n\s*"{flag}"|option\(\s*(?:"-\w",\s*)?["\']--{flag}["\' ]'
        if re.search(declared, everything):
            edits = renamed(product, rf"(?<=pub ){field}(?=:)", rf'(?<="){flag}(?=")', rf"--{flag}(?![\w-])")
            yield Fault("rename a documented flag", flag, edits)
    for program in sorted(set(re.findall(r'(?m)^name = "([\w-]+)"', "\n".join(manifests.values())))):
        for word in sorted(set(re.findall(rf"(?m)(?:^|\$ |`){program} (?:[a-z]+ )?([a-z]{{3,}})\b", guides))):
            variant = rf"(?m:(?<=^    ){word.title()}(?=\(| \{{))"
            with_clap = {path: text for path, text in product.items() if "Subcommand" in text}
            if edits := renamed(with_clap, variant, rf'(?<=name = "){word}(?=")'):
                yield Fault("rename a documented command", word, edits)
    for script in sorted(set(re.findall(r"(?:npm run|pnpm(?: run)?) ([\w:-]+)", guides))):
        if edits := renamed(manifests, rf'(?<=    "){script}(?=": "[^\d^~])'):
            yield Fault("rename a documented script", script, edits)
    for variable in sorted(set(re.findall(r"\b[A-Z]+(?:_[A-Z]+)+\b", guides))):
        if re.search(rf"""(env\.|env::var\w*\("|environ[.\[(get]*["']|env = "){variable}\b""", everything):
            yield Fault("rename a documented variable", variable, renamed(code, rf"\b{variable}\b"))


def faults_in(repo: Path) -> list[Fault]:
    paths = [
        path
        for path in git(repo, "ls-files", "-z").split("\0")
        if (repo / path).is_file() and not NOT_OURS.search(path)
    ]

    def read(*endings: str) -> dict[str, str]:
        return {path: (repo / path).read_text(errors="replace") for path in paths if path.endswith(endings)}

    documents, code = read(".md", ".mdx"), read(*SOURCE)
    guides = "\n".join(text for path, text in documents.items() if GUIDE.search(path))
    return [*task_faults(documents, code), *guide_faults(guides, code, read("package.json", "Cargo.toml"))]


def findings(binary: str, repo: Path) -> dict[tuple[str, str], str]:
    report = json.loads(run([binary, "audit", "--json"], repo, ok=(0, 1)))
    return {(found["id"], found["severity"]): found["title"] for found in report["gap"]["findings"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--binary", type=lambda path: str(Path(path).resolve()), default=BINARY)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    seeded: Counter[str] = Counter()
    found: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        clones = [Path(scratch, f"{index}-{source.name}") for index, source in enumerate(args.repositories)]
        for source, clone in zip(args.repositories, clones, strict=True):
            git(Path.cwd(), "clone", "-q", str(source), str(clone))
        before = {clone: findings(args.binary, clone) for clone in clones}
        candidates = [(clone, fault) for clone in clones for fault in faults_in(clone)]
        rng.shuffle(candidates)
        # Taking each kind in turn keeps the plentiful ones from crowding out the rest.
        turns = [
            [other.kind for _, other in candidates[:index]].count(fault.kind)
            for index, (_, fault) in enumerate(candidates)
        ]
        for index in sorted(range(len(candidates)), key=turns.__getitem__)[: args.faults]:
            clone, fault = candidates[index]
            for path, text in fault.edits.items():
                (clone / path).unlink() if text is None else (clone / path).write_text(text)
            git(clone, "commit", "-qam", "Seed a fault")
            new = [title for key, title in findings(args.binary, clone).items() if key not in before[clone]]
            git(clone, "reset", "-q", "--hard", "HEAD~1")
            seeded[fault.kind] += 1
            if any(fault.name in title for title in new):
                found[fault.kind] += 1
            else:
                print(f"missed in {clone.name}: {fault.kind}: {fault.name}", file=sys.stderr)
    print("| Fault | Seeded | Found |\n|---|---|---|")
    for kind in sorted(seeded):
        print(f"| {kind} | {seeded[kind]} | {found[kind]} |")
    print(f"| all | {seeded.total()} | {found.total()} |")
    return int(found.total() < 0.95 * seeded.total())


if __name__ == "__main__":
    sys.exit(main())
