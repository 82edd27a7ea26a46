//! Name expressions, such as `scale<float>` or `&table`, and the symbols that they stand for.
//!
//! Only clang can mangle a name. A second copy of the source stores each address in a marker
//! variable, and the listing of that copy shows the symbol in the marker's initialiser.

const MARKER: &str = "__rosehip_name_";

/// The expression without what does not change its meaning: `&f` and `f` are the same.
pub fn normalised(expression: &str) -> &str {
    expression.trim().trim_start_matches('&').trim_start()
}

fn address(expression: &str) -> String {
    // A cast that chooses among overloads is already an address.
    let operator = if expression.ends_with(')') { "" } else { "&" };
    format!("\n#line 1 \"name expression\"\n(const void *){operator}{expression}\n")
}

/// A use from host code makes clang emit templates and static variables for the device.
pub fn instantiations(expressions: &[String]) -> Vec<u8> {
    let uses = expressions.iter().enumerate().map(|(index, expression)| {
        format!(
            "extern \"C\" {{ const void *{MARKER}use_{index}() {{ return {}; }} }}\n",
            address(expression)
        )
    });
    uses.collect::<String>().into()
}

pub fn markers(expressions: &[String]) -> Vec<u8> {
    let markers = expressions.iter().enumerate().map(|(index, expression)| {
        format!("__device__ const void *{MARKER}{index} = {};\n", address(expression))
    });
    markers.collect::<String>().into()
}

/// The first `count` markers' symbols, from lines like `@__rosehip_name_0 = global ptr @symbol`.
pub fn read(listing: &[u8], count: usize) -> Option<Vec<String>> {
    let mut names = vec![None; count];
    for line in String::from_utf8_lossy(listing).lines() {
        let Some(rest) = line.strip_prefix('@').and_then(|it| it.strip_prefix(MARKER)) else {
            continue;
        };
        let (index, initialiser) = rest.split_once(" = ")?;
        *names.get_mut(index.parse::<usize>().ok()?)? = symbol(initialiser.split_once('@')?.1);
    }
    names.into_iter().collect()
}

/// The symbol at the start of `text`. LLVM quotes one that is not plain ASCII, with `\XX` escapes.
fn symbol(text: &str) -> Option<String> {
    let Some(quoted) = text.strip_prefix('"') else {
        return text.split([' ', ',', ')']).next().map(String::from);
    };
    let mut pieces = quoted.split('"').next()?.split('\\');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    String::from_utf8(bytes).ok()
}
