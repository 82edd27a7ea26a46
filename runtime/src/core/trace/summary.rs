//! The table of time by kernel.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy)]
struct Row {
    count: u64,
    total: i64,
    shortest: i64,
    longest: i64,
}

#[derive(Default)]
struct Rows(HashMap<String, Row>);

#[derive(Default)]
pub struct Summary {
    kernels: Rows,
    others: Rows,
}

impl Rows {
    fn add(&mut self, name: &str, time: i64) {
        let Some(row) = self.0.get_mut(name) else {
            let first = Row { count: 1, total: time, shortest: time, longest: time };
            self.0.insert(name.into(), first);
            return;
        };
        row.count += 1;
        row.total += time;
        row.shortest = row.shortest.min(time);
        row.longest = row.longest.max(time);
    }

    fn longest_first(&self) -> Vec<(&String, &Row)> {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|(name, row)| (-row.total, *name));
        rows
    }
}

impl Summary {
    pub fn add_kernel(&mut self, name: &str, nanoseconds: i64) {
        self.kernels.add(name, nanoseconds);
        self.add_other("all kernels", nanoseconds);
    }

    pub fn add_other(&mut self, name: &str, nanoseconds: i64) {
        self.others.add(name, nanoseconds);
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if self.others.0.is_empty() {
            return Ok(());
        }
        let line = |out: &mut Formatter<'_>, [total, share, count, mean, min, max]: [&str; 6]| {
            write!(out, "{total:>12} {share:>7} {count:>9} {mean:>12} {min:>12} {max:>12}  ")
        };
        let figures = |out: &mut Formatter<'_>, row: &Row, share: &str| {
            let [total, mean, min, max] =
                [row.total / 1000, row.total / row.count as i64, row.shortest, row.longest]
                    .map(|it| format!("{:.3}", it as f64 / 1000.0));
            line(out, [&total, share, &row.count.to_string(), &mean, &min, &max])
        };
        writeln!(out, "rosehip: time by kernel")?;
        line(out, ["total ms", "share", "count", "mean us", "min us", "max us"])?;
        writeln!(out, "name")?;
        let all = self.kernels.0.values().map(|row| row.total).sum::<i64>().max(1);
        for (name, row) in self.kernels.longest_first() {
            figures(out, row, &format!("{:.1}%", row.total as f64 * 100.0 / all as f64))?;
            writeln!(out, "{}", name.replace(char::is_control, "\u{fffd}"))?;
        }
        for (name, row) in self.others.longest_first() {
            figures(out, row, "-")?;
            writeln!(out, "[{name}]")?;
        }
        Ok(())
    }
}
