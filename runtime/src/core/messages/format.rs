//! Turns a record into text. The C library formats each conversion, after it has been checked.

use std::ffi::{CStr, CString, c_char, c_int};

/// What may stand between `%` and the letter. The device finds the `%s` arguments by the same list.
const MODIFIERS: &[u8] = b"0123456789-+ #'.*hljztL";
/// The upper half of the NaN in which a `float` travels.
const FLOAT_TAG: u64 = 0xfff5_f10a;
/// The largest width or precision. A larger one is usually a wrong argument for `*`.
const MOST_DIGITS: i64 = 1 << 16;

/// Appends the text of one call. `text` holds the format and then the strings. A conversion that
/// is malformed or has no argument is printed as it was written.
pub fn render(arguments: &[u64], text: &[u8], out: &mut Vec<u8>) {
    let mut sources = Sources { arguments: arguments.iter(), text };
    let mut rest = sources.string().map_or(&[][..], CStr::to_bytes);
    while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
        out.extend(&rest[..percent]);
        rest = &rest[percent..];
        let modifiers = rest[1..].iter().take_while(|byte| MODIFIERS.contains(byte)).count();
        let Some(&letter) = rest.get(modifiers + 1) else { break };
        let (written, after) = rest.split_at(modifiers + 2);
        if convert(&written[1..=modifiers], letter, &mut sources, out).is_none() {
            out.extend(written);
        }
        rest = after;
    }
    out.extend(rest);
}

struct Sources<'a> {
    arguments: std::slice::Iter<'a, u64>,
    text: &'a [u8],
}

impl<'a> Sources<'a> {
    fn string(&mut self) -> Option<&'a CStr> {
        let string = CStr::from_bytes_until_nul(self.text).ok()?;
        self.text = self.text.get((string.count_bytes() + 1).next_multiple_of(8)..)?;
        Some(string)
    }
}

enum Value<'a> {
    Int(c_int),
    Long(u64),
    Real(f64),
    Text(&'a CStr),
}

fn convert(modifiers: &[u8], letter: u8, from: &mut Sources<'_>, out: &mut Vec<u8>) -> Option<()> {
    // Arguments are taken before anything is checked, to stay in step with the device.
    let stars = modifiers.iter().filter(|&&byte| byte == b'*').count();
    let stars: Vec<_> = from.arguments.by_ref().take(stars).map(|&bits| bits as c_int).collect();
    if letter == b'%' {
        out.push(b'%');
        return Some(());
    }
    let bits = *from.arguments.next()?;
    let (layout, size) = split_while(modifiers, |byte| !byte.is_ascii_alphabetic());
    let (size, value) = match letter {
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => match size {
            b"" => ("", Value::Int(bits as c_int)),
            b"h" => ("h", Value::Int(bits as c_int)),
            b"hh" => ("hh", Value::Int(bits as c_int)),
            _ => ("ll", Value::Long(bits)),
        },
        b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' if bits >> 32 == FLOAT_TAG => {
            ("", Value::Real(f32::from_bits(bits as u32).into()))
        }
        b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
            ("", Value::Real(f64::from_bits(bits)))
        }
        b'c' => ("", Value::Int(bits as c_int)),
        b'p' => ("", Value::Long(bits)),
        b's' if bits == 0 => ("", Value::Text(c"(null)")),
        b's' => ("", Value::Text(from.string()?)),
        // It cannot store a count on the device.
        b'n' => return Some(()),
        _ => return None,
    };
    let format = format!("%{}{size}{}", checked_layout(layout, &stars)?, char::from(letter));
    let format = CString::new(format).ok()?;
    let print = |buffer: *mut c_char, bytes: usize| {
        let format = format.as_ptr();
        // SAFETY: the buffer has `bytes` bytes. The format is one well-formed conversion without
        // `*`, and the value has the type that its size and letter name.
        unsafe {
            match value {
                Value::Int(value) => libc::snprintf(buffer, bytes, format, value),
                Value::Long(value) => libc::snprintf(buffer, bytes, format, value),
                Value::Real(value) => libc::snprintf(buffer, bytes, format, value),
                Value::Text(value) => libc::snprintf(buffer, bytes, format, value.as_ptr()),
            }
        }
    };
    let bytes = usize::try_from(print(std::ptr::null_mut(), 0)).ok()? + 1;
    let start = out.len();
    out.resize(start + bytes, 0);
    print(out[start..].as_mut_ptr().cast(), bytes);
    out.pop();
    Some(())
}

/// The flags, width and precision, with numbers in place of stars.
fn checked_layout(layout: &[u8], stars: &[c_int]) -> Option<String> {
    let mut stars = stars.iter();
    let mut number = |digits: &[u8]| {
        let number = match digits {
            b"" => 0,
            b"*" => i64::from(*stars.next()?),
            _ => str::from_utf8(digits).ok()?.parse::<u32>().ok()?.into(),
        };
        (number.abs() <= MOST_DIGITS).then_some(number)
    };
    let (flags, rest) = split_while(layout, |byte| b"0-+ #'".contains(byte));
    let (width, precision) = split_while(rest, |&byte| byte != b'.');
    // A width of 0 or less reads as a flag, which is what C means by it.
    let mut checked = str::from_utf8(flags).ok()?.to_owned() + &number(width)?.to_string();
    if let Some(digits) = precision.get(1..) {
        checked += &u32::try_from(number(digits)?).map_or(String::new(), |it| format!(".{it}"));
    }
    Some(checked)
}

fn split_while(bytes: &[u8], keep: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().take_while(|byte| keep(byte)).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(strings: &[&str], arguments: &[i64]) -> String {
        let mut text = Vec::new();
        for string in strings {
            text.extend(string.bytes());
            text.resize((text.len() + 1).next_multiple_of(8), 0);
        }
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument as u64).collect();
        let mut out = Vec::new();
        render(&arguments, &text, &mut out);
        String::from_utf8_lossy(&out).into()
    }

    #[test]
    fn conversions_follow_c() {
        let format = "%5d|%-4x|%hhu|%llu|%zd|%c|%p|100%%";
        assert_eq!(
            rendered(&[format], &[-3, 255, 257, -1, -2, 65, 16]),
            "   -3|ff  |1|18446744073709551615|-2|A|0x10|100%"
        );
        let float = (FLOAT_TAG << 32 | u64::from(0.25f32.to_bits())) as i64;
        let double = 1.5f64.to_bits() as i64;
        assert_eq!(rendered(&["%+.1e %06.3lf"], &[double, float]), "+1.5e+00 00.250");
        assert_eq!(rendered(&["%*d|%.*d|%.*d|%.d|"], &[-3, 1, 3, 2, -1, 4, 0]), "1  |002|4||");
        assert_eq!(
            rendered(&["%s %s %4s", "grüße aus", "%d"], &[1, 0, 1]),
            "grüße aus (null)   %d"
        );
    }

    #[test]
    fn a_bad_conversion_is_shown_and_the_others_keep_their_arguments() {
        assert_eq!(rendered(&["%y %1.2.3s %s %d %", "a", "b"], &[1, 1, 1]), "%y %1.2.3s b %d %");
        assert_eq!(rendered(&["%*d%n %d"], &[1 << 30, 1, 8, 2]), "%*d 2");
    }

    #[test]
    fn any_format_gives_bounded_text() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let alphabet = b"%%%%019-+ #'.**hlLzdusscfgapn$m";
            let format: String =
                (0..12).map(|_| char::from(alphabet[random.usize(..alphabet.len())])).collect();
            let arguments = [(); 4].map(|()| random.i64(..) >> random.u32(..64));
            let text = rendered(&[&format, "text"], &arguments);
            assert!(text.len() < 5 * MOST_DIGITS as usize, "{format}");
        }
    }
}
