//! Random histories through real git, with every call of the driver checked against a model.
//!
//! Each record carries a token that never changes, and each id in text is followed by the token of the
//! record that it meant. `HISTORIES=500 cargo test histories -- --nocapture` runs more, and prints totals.
#![cfg(unix)]

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::sandbox::*;

const BRANCHES: [&str; 4] = ["main", "a", "b", "c"];

/// Keeps the inputs and the output of each call.
const SPY: &str = r#"call=../calls/$(ls ../calls | wc -l | xargs printf %04d)
mkdir "$call"; cp "$1" "$call/base"; cp "$2" "$call/ours"; cp "$3" "$call/theirs"
env | grep -q ^GITHEAD_ && touch "$call/merge"
git-claims merge-driver "$@" && cp "$2" "$call/result"
"#;

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// The id of each claim and evidence item by its token. Verdicts and retirements have none.
fn records(catalog: &Value) -> BTreeMap<String, String> {
    let mut records = BTreeMap::new();
    for claim in list(&catalog["claims"]) {
        for (token, id) in list(&claim["evidence"])
            .iter()
            .map(|item| (&item["locator"], &item["id"]))
            .chain([(&claim["source"], &claim["id"])])
        {
            assert!(
                records
                    .insert(text(token).into(), text(id).into())
                    .is_none(),
                "{token} is there twice"
            );
        }
        for verdict in list(&claim["verdicts"]) {
            let token = format!(
                "{} {}",
                text(&verdict["rationale"]).split(' ').next().unwrap(),
                verdict["recorded_at"]
            );
            assert!(
                records.insert(token, String::new()).is_none(),
                "{verdict} is there twice"
            );
        }
        records.extend(
            (claim["status"]["state"] == "retired")
                .then(|| (format!("retired {}", claim["source"]), String::new())),
        );
    }
    records
}

/// Each claim's fields by its token, with ids turned into tokens. Checks every reference on the way.
fn meaning(catalog: &Value) -> BTreeMap<String, BTreeMap<String, String>> {
    let tokens: BTreeMap<String, String> = records(catalog)
        .into_iter()
        .map(|(token, id)| (id, token))
        .collect();
    let plain = |prose: &Value| {
        let words: Vec<&str> = text(prose).split(' ').collect();
        let is_id = |word: &str| word.starts_with("CLM-") || word.starts_with("EVD-");
        words
            .windows(2)
            .filter(|pair| is_id(pair[0]))
            .for_each(|pair| assert_eq!(tokens[pair[0]], pair[1], "in {prose}"));
        words
            .into_iter()
            .filter(|word| !is_id(word))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let fields = |claim: &Value| {
        let token = text(&claim["source"]);
        list(&claim["evidence"]).iter().for_each(|item| {
            assert!(
                plain(&item["summary"]).starts_with(&format!("of {token} ")),
                "{item}"
            )
        });
        for verdict in list(&claim["verdicts"]) {
            let cited = list(&verdict["evidence_ids"])
                .iter()
                .map(|id| format!(" {}", tokens[text(id)]))
                .collect::<String>();
            assert!(
                plain(&verdict["rationale"]).ends_with(&format!("cites{cited}")),
                "{verdict}"
            );
        }
        let mut fields = BTreeMap::from([
            ("statement".into(), plain(&claim["statement"])),
            ("kind".into(), text(&claim["kind"]).into()),
        ]);
        fields.extend(
            list(&claim["tags"])
                .iter()
                .map(|tag| (format!("tag {tag}"), "set".into())),
        );
        fields.extend(
            list(&claim["derived_from"])
                .iter()
                .map(|id| (format!("parent {}", tokens[text(id)]), "set".into())),
        );
        (token.to_owned(), fields)
    };
    list(&catalog["claims"]).iter().map(fields).collect()
}

struct History<'t> {
    repo: Sandbox,
    random: Rng,
    tokens: usize,
    calls_checked: usize,
    /// Whether picks, reverts and the like may happen. After those, even one author's edits can conflict.
    replays: bool,
    squashed: bool,
    /// The branches that have edited each field of each claim.
    editors: BTreeMap<(String, String), BTreeSet<&'static str>>,
    published: String,
    totals: &'t Mutex<BTreeMap<String, usize>>,
}

impl History<'_> {
    fn count(&self, what: &str) {
        *self.totals.lock().unwrap().entry(what.into()).or_default() += 1;
    }

    fn token(&mut self, kind: char) -> String {
        self.tokens += 1;
        format!("{kind}{}", self.tokens)
    }

    fn file(&self, path: &str) -> String {
        std::fs::read_to_string(self.repo.dir.join(path)).unwrap_or_default()
    }

    fn work(&mut self, branch: &'static str) {
        let catalog = parse(&self.file("claims.json"));
        let named: Vec<String> = records(&catalog)
            .into_iter()
            .filter(|(_, id)| !id.is_empty())
            .map(|(token, id)| format!("{id} {token}"))
            .collect();
        let mention = self
            .random
            .choice(&named)
            .filter(|_| self.random.bool())
            .cloned()
            .unwrap_or_default();
        let active: Vec<&Value> = list(&catalog["claims"])
            .iter()
            .filter(|claim| claim["status"]["state"] == "active")
            .collect();
        let (Some(claim), Some(other), choice @ 3..) = (
            self.random.choice(&active),
            self.random.choice(&active),
            self.random.u8(..14),
        ) else {
            let token = self.token('c');
            return self
                .repo
                .record(&format!("add 'first {mention}' --source {token}"));
        };
        let (id, token, fresh) = (text(&claim["id"]), text(&claim["source"]), self.token('x'));
        let mut edits = |field: &str| {
            _ = self
                .editors
                .entry((token.into(), field.into()))
                .or_default()
                .insert(branch)
        };
        let command = match (choice, self.random.choice(list(&claim["evidence"]))) {
            (6 | 7, Some(item)) => {
                let ruling = if item["stance"] == "supports" {
                    "supported"
                } else {
                    "refuted"
                };
                format!(
                    "verdict {id} {ruling} --cite {0} -m '{fresh} cites {0} {1}'",
                    text(&item["id"]),
                    text(&item["locator"])
                )
            }
            (..8, _) => format!(
                "attach {id} --locator {fresh} -m 'of {token} and {mention}' --stance {}",
                ["supports", "refutes"][self.random.usize(..2)]
            ),
            (8 | 9, _) => {
                edits("statement");
                format!("edit {id} --statement '{fresh} {mention}'")
            }
            (10, _) => {
                edits("kind");
                format!(
                    "edit {id} --kind {}",
                    ["safety", "security", "interface"][self.random.usize(..3)]
                )
            }
            (11, _) if list(&claim["tags"]).is_empty() => {
                format!("edit {id} --tag t{}", self.random.u8(..2))
            }
            (11, _) => format!("edit {id} --untag {}", claim["tags"][0]),
            (12, _) => format!("edit {id} --parent {}", other["id"]),
            _ => format!("retire {id} -m {fresh}"),
        };
        let output = self.repo.claims(&command);
        assert!(
            output.code == 0 || output.stderr.contains("its own ancestor"),
            "{output}"
        );
    }

    /// Runs a git command to its end, settling each conflict at random.
    fn operate(&mut self, operation: &str) {
        self.count(&format!(
            "git {}",
            operation
                .split(' ')
                .take_while(|word| word.len() > 1 && !word.contains('~') && *word != "main")
                .take(2)
                .collect::<Vec<_>>()
                .join(" ")
        ));
        let mut output = self.repo.run(&format!("git {operation}"));
        self.check_calls();
        while !self.repo.git("ls-files -u").is_empty() {
            let unsettled = self.repo.json("resolve");
            if !list(&unsettled["conflicts"]).is_empty() {
                self.check_conflicts(list(&unsettled["conflicts"]), operation);
                let ours = parse(&self.repo.run("git show :2:claims.json").stdout);
                self.repo
                    .record(["resolve --ours", "resolve --theirs"][self.random.usize(..2)]);
                let settled = records(&self.repo.catalog());
                assert!(
                    records(&ours)
                        .keys()
                        .all(|token| settled.contains_key(token)),
                    "resolve lost a record"
                );
            }
            output = self.repo.run(if operation.starts_with("rebase") {
                "git rebase --continue"
            } else {
                "git commit --allow-empty -m Settled"
            });
            self.check_calls();
        }
        assert!(
            output.code <= 1 && !self.repo.dir.join(".git/rebase-merge").exists(),
            "{output}"
        );
        if output.code == 1 || !self.repo.git("status --porcelain").is_empty() {
            self.repo.commit("Finish");
        }
        if self.repo.dir.join("claims.json").exists() {
            self.repo.record("verify");
            meaning(&self.repo.catalog());
        }
    }

    fn check_conflicts(&self, conflicts: &[Value], operation: &str) {
        let ours = parse(&self.repo.run("git show :2:claims.json").stdout);
        for conflict in conflicts {
            let cause = text(&conflict["dispute"]);
            self.count(&format!("conflicts: {cause}"));
            if cause == "field" && !self.replays {
                let claims = list(&ours["claims"])
                    .iter()
                    .map(|claim| text(&claim["source"]).to_owned());
                let mut editors = claims.filter_map(|token| {
                    self.editors.get(&(token, text(&conflict["field"]).into()))
                });
                assert!(
                    editors.any(|editors| editors.len() > 1),
                    "only one branch edited it: {conflict}"
                );
            }
            assert!(
                cause != "not_picked" || !operation.starts_with("merge"),
                "{conflict}"
            );
        }
    }

    fn drive(&self, [base, ours, theirs]: [&str; 3]) -> Option<String> {
        [("base", base), ("ours", ours), ("theirs", theirs)]
            .iter()
            .for_each(|(name, json)| self.repo.write(&format!("../{name}"), json));
        let output = self.repo.run("env GITHEAD_0=x git -c claims.defaultBranch=published claims merge-driver ../base ../ours ../theirs claims.json");
        (output.code == 0).then(|| self.file("../ours"))
    }

    fn check_calls(&mut self) {
        while self
            .repo
            .dir
            .join(format!("../calls/{:04}", self.calls_checked))
            .exists()
        {
            let call = format!("../calls/{:04}", self.calls_checked);
            self.calls_checked += 1;
            let [base, ours, theirs, result] = ["base", "ours", "theirs", "result"]
                .map(|name| self.file(&format!("{call}/{name}")));
            self.count(if result.is_empty() {
                "driver calls that conflicted"
            } else {
                "driver calls that joined"
            });
            if result.is_empty() {
                continue;
            }
            let is_merge = self.repo.dir.join(&call).join("merge").exists();
            self.repo.record(&format!("--catalog {call}/result verify"));
            self.check_join(
                [&base, &ours, &theirs, &result].map(|json| parse(json)),
                is_merge,
            );
            if is_merge && [&ours, &theirs].contains(&&self.published) {
                let reversed = self.drive([&base, &theirs, &ours]).unwrap_or_default();
                assert_eq!(
                    reversed.lines().zip(result.lines()).find(|(a, b)| a != b),
                    None,
                    "the direction of the merge mattered"
                );
                assert_eq!(reversed.len(), result.len());
            }
            if self.random.u8(..4) == 0 && theirs.contains("\"level\"") {
                assert_eq!(
                    self.drive(["", &result, &result]),
                    Some(result.clone()),
                    "merging with itself changed it"
                );
                assert_eq!(
                    self.drive([&base, &ours, &theirs.replacen("software", "system", 1)]),
                    None,
                    "tampered input merged"
                );
            }
        }
    }

    fn check_join(&self, catalogs: [Value; 4], is_merge: bool) {
        let [base, ours, theirs, result] = catalogs.each_ref().map(records);
        let is_wanted = |token: &&String| {
            is_merge
                || !base.contains_key(*token)
                || (token.starts_with("retired") && result.contains_key(*token))
        };
        let expected: BTreeSet<&String> =
            ours.keys().chain(theirs.keys().filter(is_wanted)).collect();
        assert_eq!(result.keys().collect::<BTreeSet<_>>(), expected);

        let published = records(&parse(&self.published));
        let agreeing = |side: &BTreeMap<String, String>| -> BTreeSet<String> {
            side.iter()
                .filter(|(token, id)| !id.is_empty() && published.get(*token) == Some(id))
                .map(|(token, _)| token.clone())
                .collect()
        };
        let all_survive = theirs
            .iter()
            .all(|(token, id)| id.is_empty() || result.contains_key(token));
        let must_stay = if all_survive {
            &agreeing(&ours) | &agreeing(&theirs)
        } else {
            agreeing(&ours)
        };
        assert!(
            must_stay.is_subset(&agreeing(&result)),
            "a published id moved: {:?}",
            must_stay.difference(&agreeing(&result))
        );

        let [base, ours, theirs, result] = catalogs.each_ref().map(meaning);
        for (token, joined) in result
            .iter()
            .filter(|(token, _)| ours.contains_key(*token) && theirs.contains_key(*token))
        {
            for field in joined
                .keys()
                .chain(ours[token].keys())
                .chain(theirs[token].keys())
            {
                let (our, their, got) = (
                    ours[token].get(field),
                    theirs[token].get(field),
                    joined.get(field),
                );
                let old = base
                    .get(token)
                    .map(|base| base.get(field))
                    .filter(|_| !self.squashed && !self.replays);
                // A value that can come back looks unchanged, and is not.
                let is_plain = !field.starts_with("tag") && field != "kind";
                match old {
                    Some(old) if is_plain && old == our => {
                        assert_eq!(got, their, "{token} {field}")
                    }
                    Some(old) if is_plain && old == their => {
                        assert_eq!(got, our, "{token} {field}")
                    }
                    _ => assert!(got == our || got == their, "{token} {field}"),
                }
            }
        }
    }

    /// Git can drop a record or move an id without calling the driver. That must be caught, and repairable.
    fn guard_main(&mut self, before: &str) {
        let (old, new) = (
            records(&parse(&self.published)),
            records(&parse(&self.file("claims.json"))),
        );
        let is_intact = |new: &BTreeMap<String, String>| {
            old.iter().all(|(token, id)| new.get(token) == Some(id))
        };
        let verified = self.repo.claims(&format!("verify --against {before}"));
        if is_intact(&new) && !verified.stdout.contains("was altered") {
            verified.exits(0);
        } else {
            verified.exits(1);
            self.count("losses without the driver, caught and repaired");
            self.repo.record(&format!(
                "renumber --onto {before}\nverify --against {before}"
            ));
            let repaired = records(&self.repo.catalog());
            assert!(is_intact(&repaired) && new.keys().all(|token| repaired.contains_key(token)));
            meaning(&self.repo.catalog());
            self.repo.commit("Repair");
        }
        self.published = self.file("claims.json");
        self.repo.git("tag -f published");
    }

    fn step(&mut self) {
        let (branch, other) = (
            BRANCHES[self.random.usize(..4)],
            BRANCHES[self.random.usize(..4)],
        );
        self.repo.git(&format!("switch -q {branch}"));
        let before = self.repo.git("rev-parse HEAD");
        let recent = |history: &mut Self, tip: &str| {
            let commits = history
                .repo
                .git(&format!("rev-list --no-merges --min-parents=1 -3 {tip}"));
            history
                .random
                .choice(commits.lines().collect::<Vec<_>>())
                .map(str::to_owned)
        };
        match if branch == other {
            0
        } else {
            self.random.u8(..if self.replays { 18 } else { 13 })
        } {
            ..7 => {
                (0..self.random.u8(1..4)).for_each(|_| self.work(branch));
                self.repo.commit("Work");
            }
            7..10 => self.operate(&format!("merge {other}")),
            10 => self.operate(&format!("pull --no-rebase . {other}")),
            11 => {
                self.squashed = true;
                self.operate(&format!("merge --squash {other}"));
            }
            12 if other != "main" => {
                self.count("criss-crosses");
                self.repo.git(&format!("switch -q {other}"));
                let crossed = self.repo.git("rev-parse HEAD");
                self.operate(&format!("merge {branch}"));
                self.repo.git(&format!("switch -q {branch}"));
                self.operate(&format!("merge {crossed}~0"));
            }
            13 | 14 if branch != "main" => self.operate(&format!("rebase {other}")),
            15 => recent(self, other)
                .into_iter()
                .for_each(|commit| self.operate(&format!("cherry-pick {commit}~0"))),
            16 => recent(self, branch)
                .into_iter()
                .for_each(|commit| self.operate(&format!("revert {commit}~0"))),
            17 if !self.file("claims.json").is_empty() => {
                self.work(branch);
                if !self.repo.git("stash").contains("No local changes") {
                    self.operate(&format!("merge {other}"));
                    self.operate("stash pop");
                }
            }
            _ => {}
        }
        if branch == "main" {
            self.guard_main(&before);
        }
    }
}

fn run_history(seed: u64, totals: &Mutex<BTreeMap<String, usize>>) {
    let repo = Sandbox::new();
    repo.record("init");
    repo.git("config core.hooksPath nowhere");
    repo.git("config merge.claims.driver 'sh ../spy %O %A %B %P'");
    repo.write("../spy", SPY);
    std::fs::create_dir(repo.dir.join("../calls")).unwrap();
    if seed.is_multiple_of(3) {
        // Every branch then adds a catalog of its own.
        std::fs::remove_file(repo.dir.join("claims.json")).unwrap();
    } else {
        // claims-mcp gives a whole batch one time.
        repo.record("add first --source c00\nadd first --source c01");
        repo.forge(|catalog| {
            catalog["claims"][1]["created_at"] = json!(catalog["claims"][0]["created_at"])
        });
    }
    repo.commit("Start");
    BRANCHES[1..]
        .iter()
        .for_each(|branch| drop(repo.git(&format!("branch {branch}"))));
    repo.git("tag published");
    let (random, replays) = (Rng::with_seed(seed), !seed.is_multiple_of(4));
    let mut history = History {
        repo,
        random,
        tokens: 0,
        calls_checked: 0,
        replays,
        squashed: false,
        editors: BTreeMap::new(),
        published: String::new(),
        totals,
    };
    history.published = history.file("claims.json");
    (0..40).for_each(|_| history.step());
}

#[test]
fn random_histories_keep_every_invariant() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let seeds =
        Mutex::new(setting("FIRST_SEED", 0)..setting("FIRST_SEED", 0) + setting("HISTORIES", 6));
    let (totals, violations) = (Mutex::default(), Mutex::new(Vec::new()));
    let worker = || {
        while let Some(seed) = { seeds.lock().unwrap().next() } {
            if std::panic::catch_unwind(|| run_history(seed, &totals)).is_err() {
                violations.lock().unwrap().push(seed);
            }
        }
    };
    std::thread::scope(|scope| drop([scope.spawn(worker), scope.spawn(worker)]));
    let (totals, violations) = (
        totals.into_inner().unwrap(),
        violations.into_inner().unwrap(),
    );
    println!("{totals:#?}\nseeds with violations: {violations:?}");
    assert!(violations.is_empty() && totals["driver calls that joined"] > 0);
}
