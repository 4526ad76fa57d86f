//! The rule `hollow-test`.

use super::{Check, Rule, Violation, said_to_be_done};
use crate::audit::collector::Collector;
use crate::audit::gap::{GapComparison, test_claims};
use crate::audit::inventory::{DefinitionKind, Flaw, HollowTests};
use crate::audit::plan::Statement;
use crate::audit::{Evidence, Fact, Severity};
use crate::catalog::Place;
use crate::code::paths::name_of;
use crate::text::{agreeing, counted};

pub static RULE: Rule = Rule {
    id: "hollow-test",
    severity: Severity::Medium,
    summary: "Tests would pass whatever the product did.",
    documentation: "\
A hollow test counts as coverage and cannot fail for a fault in the product. It is found in a file
in which:

- tests have no body, or assert only on literals, as `expect(true).toBe(true)` does;
- no product code is used, because the tests assert on their own mocks or on a copy of the code, or
  import only types;
- the product's source is only searched as text; or
- the tests are in JavaScript, and the project has no test script and no runner.

The first two give one finding for each name of a file, and the others one for the whole project.

For example, \"Write unit tests for SearchBox\" is ticked, and `SearchBox.test.ts` defines its own
`filterResults` and imports nothing but its test framework.

Tests that may reach the product from outside are left alone: through a process, a connection, a
browser, a shared fixture or helper, or a package that is not known. So are tests of settings, of
types or of the repository's shape, and those that are named as debugging aids or reproductions.
In C, C++ and Ruby only the first kind is found, and in shell scripts none.

It is medium if at least four in five of the file's tests are hollow and a ticked task claims
them: by their path, by the name of a test or its class, or as \"tests for X\" where only this
file is named after X. A task to write tests also claims the files that are named after its
feature, if all of them are hollow. Five or more hollow tests in a file are medium without a task,
unless they search the source. Otherwise it is low.",
    needs_decision: false,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

/// One or two empty tests are what a project's template leaves. So many pass for a suite.
const MIN_TESTS_OF_A_SHAM: usize = 5;

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let files = &comparison.inventory.hollow_tests;
    let wholly_hollow = files
        .iter()
        .filter(|it| test_claims::is_nearly_all(it.hollow, it.total));
    let suspects = wholly_hollow.map(|it| it.path.as_str()).collect();
    let mut claims = test_claims::by_file(comparison.plan, comparison.inventory, &suspects);
    for tests in files {
        let tasks = claims.remove(tests.path.as_str()).unwrap_or_default();
        let fact = Fact::Defined {
            kind: DefinitionKind::Test,
            name: tests.first.clone(),
        };
        let evidence = Evidence::of(fact, &tests.path, Some(tests.lines));
        let claimed_by = tasks.first().copied();
        findings.report(HollowTest { tests, claimed_by }, tasks, [&evidence]);
    }
}

struct HollowTest<'a> {
    tests: &'a HollowTests,
    claimed_by: Option<&'a Statement>,
}

impl Violation for HollowTest<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        let HollowTests { path, flaw, .. } = self.tests;
        match flaw {
            // A file's copy in another package is the same fault.
            Flaw::Vacuous | Flaw::Detached => format!("{flaw} {}", name_of(path)),
            // These are one decision for the whole project, however many files show it.
            Flaw::ReadsSource | Flaw::NoRunner => flaw.to_string(),
        }
    }

    fn place(&self) -> Place {
        Place {
            path: self.tests.path.clone(),
            lines: Some(self.tests.lines),
        }
    }

    fn severity(&self) -> Severity {
        // A project may search its own source on purpose, as a lint does.
        let is_a_sham =
            self.tests.flaw != Flaw::ReadsSource && self.tests.hollow >= MIN_TESTS_OF_A_SHAM;
        if self.claimed_by.is_some() || is_a_sham {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        let HollowTests {
            path,
            hollow,
            first,
            ..
        } = self.tests;
        let all = counted(self.tests.total, "test");
        let its_tests = agreeing(self.tests.total, "only test", &all);
        let title = match self.tests.flaw {
            Flaw::Vacuous => format!("{path} checks nothing in {hollow} of {all}, from `{first}`"),
            Flaw::Detached => format!("{path} runs no product code in its {its_tests}"),
            Flaw::ReadsSource => format!("{path} only reads the source as text in its {its_tests}"),
            Flaw::NoRunner => format!("{path} has {all}, and the project has no test runner"),
        };
        match self.claimed_by {
            Some(task) => format!("{}, but {title}", said_to_be_done(task)),
            None => title,
        }
    }

    fn advice(&self) -> String {
        match self.tests.flaw {
            Flaw::NoRunner => "Add a runner and a `test` script to package.json.".into(),
            _ => "Call the product's own code, and assert on what it does.".into(),
        }
    }
}
