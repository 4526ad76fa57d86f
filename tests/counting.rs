//! Our counts against git's own. The reference is git on glibc, so this runs only there.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use fastrand::Rng;

use crate::sandbox::{BINARY, Output, Sandbox};

const PIECES: &[&str] = &[
    "a",
    "b",
    "ab",
    "aba",
    "A",
    "k",
    "s",
    "I",
    "_",
    " ",
    "-",
    "1",
    "é",
    "É",
    "日",
    ".",
    ".",
    "^",
    "$",
    "*",
    "+",
    "?",
    "|",
    "|",
    "(",
    ")",
    "()",
    "(a|b)",
    "(ab)",
    "(a*)",
    "{2}",
    "{,1}",
    "{1,}",
    "{",
    "}",
    "]",
    "[ab]",
    "[^a]",
    "[a-c]",
    "[]a]",
    "[a-]",
    "[^ -~]",
    r"[\w]",
    "[A-z]",
    "[é_]",
    "[[:alpha:]]",
    "[[:upper:]]",
    "[[:space:]]",
    "[^[:alnum:]]",
    "[[:punct:]]",
    "[[=a=]]",
    "[",
    r"\w",
    r"\W",
    r"\s",
    r"\S",
    r"\b",
    r"\B",
    r"\<",
    r"\>",
    r"\.",
    r"\a",
    r"\A",
    r"\\",
    r"\(",
    r"\`",
    r"\'",
    "\n",
];
const LETTERS: &[&str] = &[
    "a", "a", "b", "ab", "A", "B", "k", "\u{212A}", "ſ", "ı", "_", " ", "-", "1", ".", "é", "É",
    "e\u{301}", "日", "\u{A0}", "\r", "\t", "]", "\\",
];

fn corpus(random: &mut Rng) -> Sandbox {
    let repo = Sandbox::new();
    for file in 0..12 {
        let letters: Vec<&str> = LETTERS
            .iter()
            .copied()
            .filter(|letter| file % 2 == 0 || letter.is_ascii())
            .collect();
        let line = |_| {
            (0..random.usize(..7))
                .map(|_| *random.choice(&letters).unwrap())
                .collect::<String>()
        };
        repo.write(
            &format!("f{file}"),
            (0..15).map(line).collect::<Vec<_>>().join("\n")
                + if file % 3 == 0 { "" } else { "\n" },
        );
    }
    repo.commit("Corpus");
    repo
}

/// `None` where the pattern is refused.
fn by_git(repo: &Sandbox, pattern: &str, flags: &[&str]) -> Option<u64> {
    let output = Output::of(
        pattern,
        repo.command("git")
            .args(["grep", "-hcE", "-e", pattern])
            .args(flags)
            .arg("HEAD"),
    );
    if output.code >= 2 {
        return None;
    }
    let counts = output.stdout.lines();
    Some(counts.map(|count| count.parse::<u64>().unwrap()).sum())
}

fn by_us(repo: &Sandbox, pattern: &str, flags: &[&str]) -> Option<u64> {
    let output = Output::of(
        pattern,
        repo.command(BINARY)
            .args(["count", "--at", "HEAD", "-e", pattern])
            .args(flags),
    );
    (output.code != 2).then(|| output.exits(0).stdout.trim().parse().unwrap())
}

/// Set `PATTERNS` to try more.
#[test]
fn random_patterns_count_as_in_git() {
    let mut random = Rng::with_seed(1);
    let repo = corpus(&mut random);
    let mut wrong = Vec::new();
    let mut with_hits = 0;
    for _ in 0..std::env::var("PATTERNS").map_or(400, |count| count.parse().unwrap()) {
        let pattern: String = (0..random.usize(1..6))
            .map(|_| *random.choice(PIECES).unwrap())
            .collect();
        let flags: &[&str] = if random.u8(..3) == 0 { &["-i"] } else { &[] };
        let git = by_git(&repo, &pattern, flags);
        let ours = by_us(&repo, &pattern, flags);
        with_hits += usize::from(git > Some(0));
        if git != ours {
            wrong.push(format!("{pattern:?} {flags:?}: git {git:?}, ours {ours:?}"));
        }
    }
    assert!(
        wrong.is_empty() && with_hits > 100,
        "{with_hits} had hits\n{}",
        wrong.join("\n")
    );
}

#[test]
fn back_references_count_as_in_git() {
    let repo = corpus(&mut Rng::with_seed(2));
    for pattern in [
        r"(a|b)\1",
        r"(\w).\1",
        r"\b(\w+)\W\1",
        r"^(.)(.).*\2",
        r"(é)\1",
        "(k)\\1\n(b)a\\1",
        r"(a)|\1",
        r"\1(a)",
        r"(a)\11",
    ] {
        for flags in [&[][..], &["-i"]] {
            assert_eq!(
                by_us(&repo, pattern, flags),
                by_git(&repo, pattern, flags),
                "{pattern} {flags:?}"
            );
        }
    }
}

#[test]
fn a_batch_counts_as_its_searches_do_alone() {
    let repo = corpus(&mut Rng::with_seed(3));
    let patterns = [
        "aba",
        "aab",
        "bab|aaa",
        "ab.",
        r"\baab",
        "aba$",
        "kab",
        "(aab)+a",
        "abs",
        "iab",
        "[aA]ba",
        "^$",
        "éa",
        r"(aba).*\1",
        "a a",
    ];
    repo.record("add Batch");
    let mut expected = Vec::new();
    for (pattern, flags) in patterns
        .iter()
        .flat_map(|pattern| [(pattern, &[][..]), (pattern, &["-i"])])
    {
        repo.record(&format!("attach 1 --search '{pattern}' {}", flags.concat()));
        expected.push(format!(
            "current {0}/{0}",
            by_git(&repo, pattern, flags).unwrap()
        ));
    }
    assert_eq!(repo.recheck("--no-cache"), expected);
}

#[test]
fn patterns_may_start_with_a_hyphen_and_idle_escapes_warn() {
    let repo = Sandbox::with(&[("a", "--force -i\n7\n")]);
    assert_eq!(repo.claims("count --force").stdout, "1\n");
    assert_eq!(repo.claims("count -e -i -- a").stdout, "1\n");
    assert_eq!(repo.claims(r"count '\d'").says("write [0-9]").stdout, "0\n");
}
