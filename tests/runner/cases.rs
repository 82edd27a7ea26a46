//! Runs one program's cases, many to a process, and carries on after a crash.

use crate::process::Finished;
use crate::program::{Program, Protocol};
use crate::report::Verdict;

/// The one case of a program that does not use `suite.h`.
const WHOLE: &str = "main";
/// Takes the blame for a process that fails outside every case.
const OUTSIDE: &str = "(process)";

pub type Results = Vec<(String, Verdict)>;

/// `start` runs the program with the given arguments. With `alone`, no cases share a process.
pub fn run(program: &Program, alone: bool, mut start: impl FnMut(&[&str]) -> Finished) -> Results {
    if program.protocol != Protocol::Cases {
        let verdict = match start(&[]).checked() {
            Ok(output) if program.protocol == Protocol::PassLine && !has_pass_line(&output) => {
                Verdict::Failed(output + "\n(it printed no PASS)")
            }
            Ok(_) => Verdict::Passed,
            Err(text) => Verdict::Failed(text),
        };
        return vec![(WHOLE.into(), verdict)];
    }
    let listing = match start(&["--list"]).checked() {
        Ok(listing) if listing.contains("@@ ") => listing,
        Ok(_) => return vec![(OUTSIDE.into(), Verdict::Failed("it has no cases".into()))],
        Err(text) => return vec![(OUTSIDE.into(), Verdict::Failed(text))],
    };
    let listed = |marker| {
        let names = listing.lines().filter_map(move |line| line.strip_prefix(marker));
        names.filter(|name| program.selects(name))
    };
    let shared: Vec<&str> = listed("@@ shared ").collect();
    let batches = shared.chunks(if alone { 1 } else { usize::MAX }).map(<[_]>::to_vec);
    let mut results = Vec::new();
    for mut batch in batches.chain(listed("@@ alone ").map(|name| vec![name])) {
        while !batch.is_empty() {
            let verdicts = judge(start(&batch), batch.len());
            let done = verdicts.len().min(batch.len());
            let names = batch.drain(..done).chain([OUTSIDE]);
            results.extend(names.map(String::from).zip(verdicts));
        }
    }
    results
}

fn has_pass_line(output: &str) -> bool {
    output.lines().any(|line| line == "PASS")
}

/// A verdict for each case that the process reached, which is at least one. A last, extra verdict
/// is for a process that failed after several cases had all ended.
fn judge(mut finished: Finished, count: usize) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    let mut since_last_case = String::new();
    for line in finished.output.lines().filter(|line| !line.is_empty()) {
        if line.starts_with("@@ pass ") {
            verdicts.push(Verdict::Passed);
            since_last_case.clear();
        } else if let Some(reason) = line.strip_prefix("@@ skip ") {
            verdicts.push(Verdict::Skipped(reason.into()));
            since_last_case.clear();
        } else if !line.starts_with("@@ start ") {
            since_last_case.extend([line, "\n"]);
        }
    }
    finished.output = since_last_case;
    // A case that forks may report twice.
    verdicts.truncate(count);
    match finished.checked() {
        Ok(_) if verdicts.len() == count => {}
        Ok(output) => verdicts.push(Verdict::Failed(output + "(it exited inside the case)")),
        Err(text) if count == 1 => verdicts = vec![Verdict::Failed(text)],
        Err(text) => verdicts.push(Verdict::Failed(text)),
    }
    verdicts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a pretend program whose cases do what their names say.
    fn outcomes(listing: &str) -> Vec<String> {
        let case_filters = vec![String::new()];
        let program = Program { protocol: Protocol::Cases, case_filters, ..Program::default() };
        let results = run(&program, false, |names| {
            let mut finished = Finished { output: String::new(), fault: None };
            for name in names {
                match *name {
                    "--list" => finished.output = listing.into(),
                    "skips" => finished.output += "@@ skip why\n",
                    "exits" => return finished,
                    "crashes" => return Finished { fault: Some("signal".into()), ..finished },
                    _ => finished.output += "@@ pass it\n",
                }
            }
            finished.fault = names.contains(&"spoils_exit").then(|| "signal".into());
            finished
        });
        let word = |verdict| match verdict {
            Verdict::Passed => "passed",
            Verdict::Failed(_) => "failed",
            Verdict::Skipped(_) => "skipped",
        };
        results.into_iter().map(|(name, verdict)| format!("{name} {}", word(verdict))).collect()
    }

    #[test]
    fn cases_after_a_crash_or_an_exit_still_run() {
        let listing = "@@ shared a\n@@ shared crashes\n@@ shared exits\n@@ shared skips\n";
        let expected = ["a passed", "crashes failed", "exits failed", "skips skipped"];
        assert_eq!(outcomes(listing), expected);
    }

    #[test]
    fn a_crash_at_exit_fails() {
        assert_eq!(outcomes("@@ alone spoils_exit\n"), ["spoils_exit failed"]);
        let expected = ["a passed", "spoils_exit passed", "(process) failed"];
        assert_eq!(outcomes("@@ shared a\n@@ shared spoils_exit\n"), expected);
    }

    #[test]
    fn a_file_without_cases_fails() {
        assert_eq!(outcomes(""), ["(process) failed"]);
    }
}
