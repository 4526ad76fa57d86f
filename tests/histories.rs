//! Random histories through real git, with every call of the driver checked against a model.
//!
//! Each record carries a token that never changes, and each id in text is followed by the token of
//! the record that it meant. `HISTORIES=500 cargo test histories -- --nocapture` runs more, and
//! prints totals.
#![cfg(unix)]

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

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
type Records = BTreeMap<String, String>;
/// The value of each field of a claim. Each tag and parent is a field of its own.
type Fields = BTreeMap<String, String>;

fn records(catalog: &Value) -> Records {
    let mut records = Records::new();
    let mut add = |token: &str, id: &str| {
        let earlier = records.insert(token.into(), id.into());
        assert!(earlier.is_none(), "{token} is there twice");
    };
    for claim in list(&catalog["claims"]) {
        add(text(&claim["source"]), text(&claim["id"]));
        for item in list(&claim["evidence"]) {
            add(text(&item["locator"]), text(&item["id"]));
        }
        for verdict in list(&claim["verdicts"]) {
            let token = text(&verdict["rationale"]).split(' ').next().unwrap();
            add(&format!("{token} {}", verdict["recorded_at"]), "");
        }
        if claim["status"]["state"] == "retired" {
            add(&format!("retired {}", claim["source"]), "");
        }
    }
    records
}

/// Each claim's fields by its token, with ids turned into tokens. Checks every reference.
fn meaning(catalog: &Value) -> BTreeMap<String, Fields> {
    let records = records(catalog).into_iter();
    let tokens = records.map(|(token, id)| (id, token)).collect();
    let mut claims = BTreeMap::new();
    for claim in list(&catalog["claims"]) {
        check_records(claim, &tokens);
        let mut fields = Fields::from([
            (
                "statement".into(),
                without_ids(&claim["statement"], &tokens),
            ),
            ("kind".into(), text(&claim["kind"]).into()),
        ]);
        for tag in list(&claim["tags"]) {
            fields.insert(format!("tag {tag}"), "set".into());
        }
        for parent in list(&claim["derived_from"]) {
            fields.insert(format!("parent {}", tokens[text(parent)]), "set".into());
        }
        claims.insert(text(&claim["source"]).to_owned(), fields);
    }
    claims
}

/// Checks that each id is followed by the token of the record that has it. `tokens` is by id.
fn without_ids(prose: &Value, tokens: &BTreeMap<String, String>) -> String {
    let is_id = |word: &str| word.starts_with("CLM-") || word.starts_with("EVD-");
    let mut words: Vec<&str> = text(prose).split(' ').collect();
    for pair in words.windows(2).filter(|pair| is_id(pair[0])) {
        assert_eq!(tokens[pair[0]], pair[1], "in {prose}");
    }
    words.retain(|word| !is_id(word));
    words.join(" ")
}

/// Each item is on the claim that it was written for, and each verdict cites what it did.
fn check_records(claim: &Value, tokens: &BTreeMap<String, String>) {
    let owner = format!("of {} ", text(&claim["source"]));
    for item in list(&claim["evidence"]) {
        let summary = without_ids(&item["summary"], tokens);
        assert!(summary.starts_with(&owner), "{item}");
    }
    for verdict in list(&claim["verdicts"]) {
        let mut cites = String::from("cites");
        for id in list(&verdict["evidence_ids"]) {
            cites += &format!(" {}", tokens[text(id)]);
        }
        let rationale = without_ids(&verdict["rationale"], tokens);
        assert!(rationale.ends_with(&cites), "{verdict}");
    }
}

struct History<'t> {
    repo: Sandbox,
    random: Rng,
    tokens: usize,
    calls_checked: usize,
    /// Whether picks and reverts may happen. After those, even one author's edits can conflict.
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

    /// Half of the time, the id and the token of some record.
    fn mention(&mut self, catalog: &Value) -> String {
        let mut named = records(catalog);
        named.retain(|_, id| !id.is_empty());
        match self.random.choice(named) {
            Some((token, id)) if self.random.bool() => format!("{id} {token}"),
            _ => String::new(),
        }
    }

    /// Makes one change to the catalog.
    fn work(&mut self, branch: &'static str) {
        let catalog = parse(&self.file("claims.json"));
        let mention = self.mention(&catalog);
        let mut active: Vec<&Value> = list(&catalog["claims"]).iter().collect();
        active.retain(|claim| claim["status"]["state"] == "active");
        let claim = self.random.choice(&active);
        let other = self.random.choice(&active);
        let choice = self.random.u8(..14);
        let (Some(claim), Some(other)) = (claim.filter(|_| choice >= 3), other) else {
            let token = self.token('c');
            self.repo
                .record(&format!("add 'first {mention}' --source {token}"));
            return;
        };
        let id = text(&claim["id"]);
        let token = text(&claim["source"]);
        let fresh = self.token('x');
        let command = match (choice, self.random.choice(list(&claim["evidence"]))) {
            (6 | 7, Some(item)) => verdict_citing(id, item, &fresh),
            (..8, _) => {
                let stance = self.one_of(&["supports", "refutes"]);
                let summary = format!("of {token} and {mention}");
                format!("attach {id} --locator {fresh} -m '{summary}' --stance {stance}")
            }
            (8 | 9, _) => {
                self.note_edit(token, "statement", branch);
                format!("edit {id} --statement '{fresh} {mention}'")
            }
            (10, _) => {
                self.note_edit(token, "kind", branch);
                let kind = self.one_of(&["safety", "security", "interface"]);
                format!("edit {id} --kind {kind}")
            }
            (11, _) if list(&claim["tags"]).is_empty() => {
                format!("edit {id} --tag t{}", self.random.u8(..2))
            }
            (11, _) => format!("edit {id} --untag {}", claim["tags"][0]),
            (12, _) => format!("edit {id} --parent {}", other["id"]),
            _ => format!("retire {id} -m {fresh}"),
        };
        let output = self.repo.claims(&command);
        let is_cycle = output.stderr.contains("its own ancestor");
        assert!(output.code == 0 || is_cycle, "{output}");
    }

    fn one_of(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.usize(..words.len())]
    }

    fn note_edit(&mut self, token: &str, field: &str, branch: &'static str) {
        let editors = self.editors.entry((token.into(), field.into()));
        editors.or_default().insert(branch);
    }

    /// Runs a git command to its end, settling each conflict at random.
    fn operate(&mut self, operation: &str) {
        let is_revision =
            |word: &str| BRANCHES.contains(&word) || word == "." || word.contains('~');
        let words = operation.split(' ').take_while(|word| !is_revision(word));
        self.count(&format!("git {}", Vec::from_iter(words).join(" ")));
        let mut output = self.repo.run(&format!("git {operation}"));
        self.check_calls();
        while !self.repo.git("ls-files -u").is_empty() {
            let unsettled = self.repo.json("resolve");
            if !list(&unsettled["conflicts"]).is_empty() {
                self.check_conflicts(list(&unsettled["conflicts"]), operation);
                let ours = parse(&self.repo.run("git show :2:claims.json").stdout);
                let side = self.one_of(&["--ours", "--theirs"]);
                self.repo.record(&format!("resolve {side}"));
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
        self.repo.write("../base", base);
        self.repo.write("../ours", ours);
        self.repo.write("../theirs", theirs);
        let output = self.repo.run(
            "env GITHEAD_0=x git -c claims.defaultBranch=published \
             claims merge-driver ../base ../ours ../theirs claims.json",
        );
        (output.code == 0).then(|| self.file("../ours"))
    }

    fn check_calls(&mut self) {
        loop {
            let call = format!("../calls/{:04}", self.calls_checked);
            if !self.repo.dir.join(&call).exists() {
                return;
            }
            self.calls_checked += 1;
            let [base, ours, theirs, result] = ["base", "ours", "theirs", "result"]
                .map(|name| self.file(&format!("{call}/{name}")));
            if result.is_empty() {
                self.count("driver calls that conflicted");
                continue;
            }
            self.count("driver calls that joined");
            let is_merge = self.repo.dir.join(&call).join("merge").exists();
            self.repo.record(&format!("--catalog {call}/result verify"));
            let catalogs = [&base, &ours, &theirs, &result].map(|json| parse(json));
            self.check_ids(&catalogs, is_merge);
            self.check_fields(&catalogs);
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

    /// The result has every record that it should, and no published id has moved.
    fn check_ids(&self, catalogs: &[Value; 4], is_merge: bool) {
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
        let agreeing = |side: &Records| -> BTreeSet<String> {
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
    }

    /// Each field has one side's value, and the changed one where only one side changed it.
    fn check_fields(&self, catalogs: &[Value; 4]) {
        let [base, ours, theirs, result] = catalogs.each_ref().map(meaning);
        for (token, joined) in &result {
            let (Some(ours), Some(theirs)) = (ours.get(token), theirs.get(token)) else {
                continue;
            };
            let base = base.get(token).filter(|_| !self.squashed && !self.replays);
            for field in joined.keys().chain(ours.keys()).chain(theirs.keys()) {
                let [our, their, got] = [ours, theirs, joined].map(|fields| fields.get(field));
                // A value that can come back looks unchanged, and is not.
                let is_plain = !field.starts_with("tag") && field != "kind";
                match base.filter(|_| is_plain).map(|base| base.get(field)) {
                    Some(old) if old == our => assert_eq!(got, their, "{token} {field}"),
                    Some(old) if old == their => assert_eq!(got, our, "{token} {field}"),
                    _ => assert!(got == our || got == their, "{token} {field}"),
                }
            }
        }
    }

    /// Git can drop a record or move an id without the driver. That must be caught, and repairable.
    fn guard_main(&mut self, before: &str) {
        let old = records(&parse(&self.published));
        let new = records(&parse(&self.file("claims.json")));
        let is_intact = |new: &Records| old.iter().all(|(token, id)| new.get(token) == Some(id));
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

    /// Applies or reverts one of the last commits of a branch.
    fn replay_recent(&mut self, operation: &str, tip: &str) {
        let commits = self
            .repo
            .git(&format!("rev-list --no-merges --min-parents=1 -3 {tip}"));
        if let Some(commit) = self.random.choice(Vec::from_iter(commits.lines())) {
            self.operate(&format!("{operation} {commit}~0"));
        }
    }

    /// Each branch merges the other as it was, so that their next merge has two bases.
    fn criss_cross(&mut self, branch: &str, other: &str) {
        self.count("criss-crosses");
        self.repo.git(&format!("switch -q {other}"));
        let crossed = self.repo.git("rev-parse HEAD");
        self.operate(&format!("merge {branch}"));
        self.repo.git(&format!("switch -q {branch}"));
        self.operate(&format!("merge {crossed}~0"));
    }

    fn step(&mut self) {
        let branch = self.one_of(&BRANCHES);
        let other = self.one_of(&BRANCHES);
        self.repo.git(&format!("switch -q {branch}"));
        let before = self.repo.git("rev-parse HEAD");
        let choices = if self.replays { 18 } else { 13 };
        let choice = if branch == other {
            0
        } else {
            self.random.u8(..choices)
        };
        match choice {
            ..7 => {
                for _ in 0..self.random.u8(1..4) {
                    self.work(branch);
                }
                self.repo.commit("Work");
            }
            7..10 => self.operate(&format!("merge {other}")),
            10 => self.operate(&format!("pull --no-rebase . {other}")),
            11 => {
                self.squashed = true;
                self.operate(&format!("merge --squash {other}"));
            }
            12 if other != "main" => self.criss_cross(branch, other),
            13 | 14 if branch != "main" => self.operate(&format!("rebase {other}")),
            15 => self.replay_recent("cherry-pick", other),
            16 => self.replay_recent("revert", branch),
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

fn verdict_citing(claim: &str, item: &Value, token: &str) -> String {
    let ruling = if item["stance"] == "supports" {
        "supported"
    } else {
        "refuted"
    };
    let id = text(&item["id"]);
    let cited = text(&item["locator"]);
    format!("verdict {claim} {ruling} --cite {id} -m '{token} cites {id} {cited}'")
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
    for branch in &BRANCHES[1..] {
        repo.git(&format!("branch {branch}"));
    }
    repo.git("tag published");
    let mut history = History {
        repo,
        random: Rng::with_seed(seed),
        tokens: 0,
        calls_checked: 0,
        replays: !seed.is_multiple_of(4),
        squashed: false,
        editors: BTreeMap::new(),
        published: String::new(),
        totals,
    };
    history.published = history.file("claims.json");
    for _ in 0..40 {
        history.step();
    }
}

#[test]
fn random_histories_keep_every_invariant() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let seeds =
        Mutex::new(setting("FIRST_SEED", 0)..setting("FIRST_SEED", 0) + setting("HISTORIES", 6));
    let totals = Mutex::default();
    let violations = Mutex::new(Vec::new());
    let worker = || {
        while let Some(seed) = { seeds.lock().unwrap().next() } {
            if std::panic::catch_unwind(|| run_history(seed, &totals)).is_err() {
                violations.lock().unwrap().push(seed);
            }
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(worker);
        scope.spawn(worker);
    });
    let totals = totals.into_inner().unwrap();
    let violations = violations.into_inner().unwrap();
    println!("{totals:#?}\nseeds with violations: {violations:?}");
    assert!(violations.is_empty() && totals["driver calls that joined"] > 0);
}
