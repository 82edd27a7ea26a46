//! Joins the make rules that the two passes write.

use std::collections::HashSet;
use std::ffi::OsString;

/// One rule with the prerequisites of all `rules`, each of which has a single target.
pub fn merge(
    targets: &[OsString],
    sources: &[OsString],
    rules: &[Vec<u8>],
    phony_targets: bool,
) -> Vec<u8> {
    let mut seen = HashSet::new();
    let names = rules.iter().flat_map(|rule| words(rule).into_iter().skip(1));
    let sources: Vec<_> = sources.iter().map(|name| name.as_encoded_bytes()).collect();
    // The precompiled prelude counts its empty main file as an input.
    let names = sources.iter().copied().chain(names.filter(|name| name != b"/dev/null"));
    let prerequisites: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
    let mut text = targets.join(" ".as_ref()).into_encoded_bytes();
    text.push(b':');
    for (index, name) in prerequisites.iter().enumerate() {
        text.extend([if index == 0 { &b" "[..] } else { b" \\\n  " }, name].concat());
    }
    text.push(b'\n');
    // A missing source must stay an error.
    for header in prerequisites.iter().filter(|name| phony_targets && !sources.contains(name)) {
        text.extend([header, &b":\n"[..]].concat());
    }
    text
}

/// The words of a rule, still escaped for make.
fn words(rule: &[u8]) -> Vec<&[u8]> {
    let mut is_escaped = false;
    let words = rule.split(|byte| {
        let ends_word = *byte == b'\n' || (*byte == b' ' && !is_escaped);
        is_escaped = *byte == b'\\' && !is_escaped;
        ends_word
    });
    words.filter(|word| !matches!(word, [] | [b'\\'])).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_header_of_either_pass_is_listed_once() {
        let rules = ["x: \\\n a.hip my\\ file.h \\\n  host.h\n", "x: a.hip device.h my\\ file.h\n"];
        let merged = super::merge(
            &["a.o".into(), "b.o".into()],
            &["a.hip".into()],
            &rules.map(Vec::from),
            true,
        );
        assert_eq!(
            String::from_utf8(merged).unwrap(),
            "a.o b.o: a.hip \\\n  my\\ file.h \\\n  host.h \\\n  device.h\n\
             my\\ file.h:\nhost.h:\ndevice.h:\n"
        );
    }
}
