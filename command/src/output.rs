//! Prints a command's result, for a person or for a script.

use serde::Serialize;
use std::fmt::Display;
use std::io::Write;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub trait Report: Display + Serialize {
    /// Decides the exit status.
    fn is_well(&self) -> bool {
        true
    }
}

pub fn print(report: &impl Report, as_json: bool) -> Result<bool> {
    match as_json {
        true => writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(report)?)?,
        false => print_text(&report.to_string())?,
    }
    Ok(report.is_well())
}

pub fn print_text(text: &str) -> Result<()> {
    Ok(std::io::stdout().write_all(printable(text).as_bytes())?)
}

/// Names come from other people's files, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}")
}

pub fn size(bytes: u64) -> String {
    match bytes.max(1).ilog(1024).min(4) {
        0 => counted(bytes, "byte"),
        power => {
            let unit = ["KiB", "MiB", "GiB", "TiB"][power as usize - 1];
            format!("{:.1} {unit}", bytes as f64 / 1024f64.powi(power as i32))
        }
    }
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
