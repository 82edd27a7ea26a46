//! The list of cases that a driver is known to fail.

use crate::cases::Results;
use crate::program::{self, Program};
use crate::report::Verdict;
use crate::{Result, configuration};

const PATH: &str = "tests/expected-failures.txt";

struct Entry {
    configurations: Vec<String>,
    program: String,
    case: String,
    cause: String,
}

pub struct ExpectedFailures(Vec<Entry>);

impl ExpectedFailures {
    pub fn read() -> Result<Self> {
        let read = || {
            let list = Self::parse(&std::fs::read_to_string(PATH)?)?;
            let programs = program::all()?;
            match list.0.iter().find(|entry| !programs.iter().any(|it| it.name == entry.program)) {
                Some(stale) => Result::Err(format!("there is no program {}", stale.program).into()),
                None => Ok(list),
            }
        };
        read().map_err(|error| format!("{PATH}: {error}").into())
    }

    fn parse(text: &str) -> Result<Self> {
        let mut entries = Vec::new();
        for line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let words: Vec<&str> = line.split_whitespace().collect();
            let [configurations, name, _, ..] = words[..] else {
                return Err(format!("'{line}' needs configurations, a case and a cause").into());
            };
            configurations.split(',').try_for_each(configuration::check_name)?;
            let (program, case) = name.split_once(':').unwrap_or((name, "main"));
            entries.push(Entry {
                configurations: configurations.split(',').map(String::from).collect(),
                program: program.into(),
                case: case.into(),
                cause: words[2..].join(" "),
            });
        }
        Ok(Self(entries))
    }

    /// Turns listed failures into skips, and listed cases that did not fail into failures.
    pub fn apply(&self, configuration: &str, program: &Program, results: &mut Results) {
        let applies = |entry: &&Entry| {
            entry.program == program.name
                && program.selects(&entry.case)
                && entry.configurations.iter().any(|it| configuration::is_named(configuration, it))
        };
        for entry in self.0.iter().filter(applies) {
            let stale = |what| Verdict::Failed(format!("{PATH} lists it, but {what}"));
            match results.iter_mut().find(|(case, _)| *case == entry.case).map(|it| &mut it.1) {
                Some(verdict @ Verdict::Failed(_)) => {
                    *verdict = Verdict::Skipped(format!("expected failure: {}", entry.cause));
                }
                Some(verdict) => *verdict = stale("it did not fail"),
                None => results.push((entry.case.clone(), stale("there is no such case"))),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(configuration: &str, case: &str, verdict: Verdict) -> Vec<Verdict> {
        let list = ExpectedFailures::parse("# a note\r\nintel,pocl3  a/b:c  too  big\r\n").unwrap();
        let case_filters = vec![String::new()];
        let program = Program { name: "a/b".into(), case_filters, ..Program::default() };
        let mut results = vec![(case.into(), verdict)];
        list.apply(configuration, &program, &mut results);
        results.into_iter().map(|it| it.1).collect()
    }

    #[test]
    fn a_listed_failure_is_a_skip_on_its_drivers_alone() {
        let failed = || Verdict::Failed(String::new());
        let skipped = Verdict::Skipped("expected failure: too big".into());
        assert_eq!(applied("intel-c", "c", failed()), [skipped]);
        assert_eq!(applied("pocl7-c", "c", failed()), [failed()]);
    }

    #[test]
    fn a_listed_case_that_passes_or_is_gone_fails() {
        assert!(matches!(applied("pocl3", "c", Verdict::Passed)[..], [Verdict::Failed(_)]));
        assert!(matches!(applied("pocl3", "d", Verdict::Passed)[..], [_, Verdict::Failed(_)]));
    }

    #[test]
    fn an_entry_needs_a_cause_and_a_known_configuration() {
        assert!(ExpectedFailures::parse("pocl3 a/b:c").is_err());
        assert!(ExpectedFailures::parse("pocl4 a/b:c why").is_err());
    }
}
