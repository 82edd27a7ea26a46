//! Keeps the documented support table true.

use super::{Export, list};
use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

const AMD_EXPORTS: &str = include_str!("../../hip-6.3-exports.tsv");

/// The function behind a symbol, which may be a C++ name such as `_Z8functionPv`.
fn function_of<'a>(symbol: &str, exports: &'a [Export]) -> &'a Export {
    let is_behind = |it: &&Export| {
        symbol == it.name || symbol.starts_with(&format!("_Z{}{}", it.name.len(), it.name))
    };
    exports.iter().find(is_behind).unwrap_or_else(|| panic!("{symbol} is not exported"))
}

fn works(export: &Export) -> bool {
    export.path.starts_with("rosehip::api::")
}

#[test]
fn the_support_table_is_true() {
    let exports = list::all();
    let (mut rows, mut working) = (String::new(), 0);
    for (symbol, node) in AMD_EXPORTS.lines().map(|line| line.split_once('\t').unwrap()) {
        let export = function_of(symbol, &exports);
        assert_eq!(export.node, node, "{symbol}");
        working += usize::from(works(export));
        let form = if symbol == export.name { "" } else { ", by its C++ name" };
        let support = if works(export) { "yes" } else { "**no**" };
        writeln!(rows, "| `{}`{form} | {node} | {support} |", export.name).unwrap();
    }
    let total = AMD_EXPORTS.lines().count();
    let page = format!(
        "# Supported functions\n\n\
         Of the {total} symbols of ROCm 6.3's `libamdhip64.so.6`, {working} do their work. The others \
         are exported too:\nthey log their name and, if they return a status, return `hipErrorNotSupported`. \
         [The host API](host-api.md) says where behaviour differs.\n\n\
         `UPDATE_EXPECT=1 cargo test -p rosehip exports` writes this page from the library's export \
         list.\n\n\
         | Symbol | Version node | Works |\n|---|---|---|\n{rows}"
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/supported-functions.md");
    expect_test::expect_file![path].assert_eq(&page);
}

#[test]
fn a_test_calls_each_function_that_works() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/hip");
    let files = walkdir::WalkDir::new(tests).into_iter().map(Result::unwrap);
    let text: String = files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect();
    let names: HashSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();

    // Generated code calls the functions with reserved names, and a macro adds `R0600`.
    let is_called =
        |name: &str| name.starts_with("__") || names.contains(name.trim_end_matches("R0600"));
    let exports = list::all();
    let untested = exports.iter().filter(|it| works(it) && !is_called(it.name));
    assert_eq!(untested.map(|it| it.name).collect::<Vec<_>>(), [""; 0]);
}
