//! Both passes parse the whole source, so most warnings come twice. This keeps one of each.

use std::collections::HashSet;

/// A warning or error with its include stack, source lines and notes.
#[derive(Default)]
struct Diagnostic<'a> {
    /// The line with its place and message.
    heading: Option<&'a [u8]>,
    lines: Vec<&'a [u8]>,
}

pub fn merge(device: &[u8], host: &[u8]) -> Vec<u8> {
    let device = split(device);
    let seen: HashSet<_> = device.iter().filter_map(|it| it.heading).collect();
    let host = split(host).into_iter().filter(|it| it.heading.is_none_or(|it| !seen.contains(it)));
    device.into_iter().chain(host).flat_map(|it| it.lines).flatten().copied().collect()
}

fn split(messages: &[u8]) -> Vec<Diagnostic<'_>> {
    let mut all = vec![Diagnostic::default()];
    // An include stack belongs to the heading or note that follows it.
    let mut stack = Vec::new();
    for line in messages.split_inclusive(|byte| *byte == b'\n') {
        let text = String::from_utf8_lossy(line);
        if text.starts_with("In file included from ") {
            stack.push(line);
        } else if text.contains(" generated when compiling for ") && !quotes_source(&text) {
            // The count is of one pass alone.
            all.push(Diagnostic::default());
        } else {
            let has_level = ["warning: ", "error: ", "remark: "].iter().any(|it| text.contains(it));
            if has_level && !quotes_source(&text) && !text.contains("note: ") {
                all.push(Diagnostic { heading: Some(line), lines: Vec::new() });
            }
            let last = all.last_mut().expect("the list starts with one");
            last.lines.extend(stack.drain(..).chain([line]));
        }
    }
    all.push(Diagnostic { heading: None, lines: stack });
    all
}

/// Whether the line has the margin of a quoted source line, such as `   12 | `.
fn quotes_source(line: &str) -> bool {
    line.split_once(" |").is_some_and(|(margin, _)| {
        let after_colour = margin.rsplit_once("\x1b[0m").map_or(margin, |(_, rest)| rest);
        after_colour.chars().all(|it| it == ' ' || it.is_ascii_digit())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_warning_of_both_passes_is_kept_once_with_its_notes() {
        let shared = "In file included from a.hip:1:\n./a.h:2:5: warning: unused 'x'\n    \
                      2 | int x; // error: not a heading\n      |     ^\na.hip:4:1: note: here\n";
        let only_device = "a.hip:7:1: warning: on the device\n";
        let only_host = "In file included from a.hip:2:\n./b.h:1:1: error: on the host\n";
        let device = format!("{shared}{only_device}2 warnings generated when compiling for x.\n");
        let host = format!("{shared}{only_host}1 error generated when compiling for host.\n");
        let merged = super::merge(device.as_bytes(), host.as_bytes());
        assert_eq!(String::from_utf8(merged).unwrap(), [shared, only_device, only_host].concat());
    }
}
