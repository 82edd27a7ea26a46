//! Collects verdicts and times, and prints them.

use std::collections::BTreeMap;
use std::time::Duration;

/// The most lines shown of one failure. The logs hold the rest.
const SHOWN_LINES: usize = 6;
const SHOWN_COLUMNS: usize = 240;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    Failed(String),
    Skipped(String),
}

#[derive(Default)]
pub struct Report {
    passed: usize,
    /// For each failed test, the configurations where it failed.
    failed: BTreeMap<String, Vec<&'static str>>,
    /// For each reason, the configuration of each skipped test.
    skipped: BTreeMap<String, Vec<&'static str>>,
    columns: Vec<&'static str>,
    times: BTreeMap<String, BTreeMap<&'static str, Duration>>,
}

impl Report {
    /// A test's first failure is printed at once, so that a run that is cut short still informs.
    pub fn add(&mut self, place: &'static str, test: &str, verdict: Verdict) {
        match verdict {
            Verdict::Passed => self.passed += 1,
            Verdict::Skipped(reason) => self.skipped.entry(reason).or_default().push(place),
            Verdict::Failed(text) => {
                let places = self.failed.entry(test.into()).or_default();
                if places.is_empty() {
                    println!("FAIL {test} [{place}]\n{}", excerpt(&text));
                }
                places.push(place);
            }
        }
    }

    pub fn add_time(&mut self, place: &'static str, program: &str, time: Duration) {
        if !self.columns.contains(&place) {
            self.columns.push(place);
        }
        self.times.entry(program.into()).or_default().insert(place, time);
    }

    pub fn print_times(&self) {
        let width = self.times.keys().map(String::len).max().unwrap_or(0).max("seconds".len());
        let row = |name: &str, cell: &dyn Fn(&str) -> String| {
            let padded = |column: &&str| format!("  {:>1$}", cell(column), column.len().max(5));
            println!("{name:width$}{}", self.columns.iter().map(padded).collect::<String>());
        };
        let seconds = |time: Duration| format!("{:.1}", time.as_secs_f64());
        row("seconds", &|column| column.into());
        for (program, times) in &self.times {
            row(program, &|column| times.get(column).copied().map_or("-".into(), seconds));
        }
        row("total", &|column| seconds(self.times.values().filter_map(|it| it.get(column)).sum()));
    }

    /// Prints the skips, the failures and the closing line. Returns whether all went well.
    pub fn finish(self) -> bool {
        let listed = |places: &[&str]| {
            let mut places = places.to_vec();
            places.sort_unstable();
            places.dedup();
            places.join(" ")
        };
        for (reason, places) in &self.skipped {
            println!("skipped {} [{}]: {}", places.len(), listed(places), excerpt(reason).trim());
        }
        for (test, places) in &self.failed {
            println!("failed {test} [{}]", listed(places));
        }
        if !self.failed.is_empty() {
            println!("The full output is in {}/logs.", crate::OUTPUT);
        }
        let [failed, skipped] =
            [self.failed, self.skipped].map(|it| it.values().map(Vec::len).sum::<usize>());
        let is_empty = self.passed + failed + skipped == 0;
        if is_empty {
            println!("Nothing ran: no case has such a name.");
        }
        println!("{} passed, {failed} failed, {skipped} skipped", self.passed);
        failed == 0 && !is_empty
    }
}

/// A compiler's first errors, or else the end of the output.
fn excerpt(text: &str) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_error = |line: &&str| line.contains(": error") || line.contains("undefined ");
    let mut shown: Vec<&str> = lines.iter().copied().filter(is_error).take(SHOWN_LINES).collect();
    let tail = &lines[lines.len().saturating_sub(SHOWN_LINES - shown.len().min(4))..];
    shown.extend(tail.iter().filter(|line| !shown.contains(line)).copied().collect::<Vec<_>>());
    let indented = shown.iter().map(|line| format!("    {line:.SHOWN_COLUMNS$}"));
    indented.collect::<Vec<_>>().join("\n")
}
