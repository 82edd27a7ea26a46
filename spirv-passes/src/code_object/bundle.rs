//! Clang's offload bundle, which holds a code object for each target.

use super::error::{FormatError, MAX_BYTES};

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";
const ELF_MAGIC: &[u8] = b"\x7fELF";
/// AMD's own SPIR-V has another id, and is not portable.
const OUR_ID: &str = "hip-spirv64-unknown-unknown--rosehip";
const MAX_ENTRIES: u64 = 1024;
const MAX_ID_BYTES: u64 = 1024;

/// Wraps a code object in a bundle of one entry.
pub(super) fn write(object: &[u8]) -> Vec<u8> {
    let start = (MAGIC.len() + 32 + OUR_ID.len()).next_multiple_of(8);
    let mut bundle = MAGIC.to_vec();
    for field in [1, start, object.len(), OUR_ID.len()] {
        bundle.extend((field as u64).to_le_bytes());
    }
    bundle.extend(OUR_ID.as_bytes());
    bundle.resize(start, 0);
    bundle.extend(object);
    bundle
}

/// Finds our entry. Nothing past a field that proves the input foreign is read.
pub(super) fn find<'a>(
    read: impl Fn(u64, u64) -> Option<&'a [u8]>,
) -> Result<&'a [u8], FormatError> {
    let read = |offset, size| read(offset, size).ok_or(FormatError::Truncated);
    let number = |offset| {
        read(offset, 8).map(|bytes| u64::from_le_bytes(bytes.try_into().expect("8 bytes")))
    };
    match read(0, 4)? {
        ELF_MAGIC => return Err(FormatError::ForeignCode("an ELF code object".into())),
        COMPRESSED_MAGIC => return Err(FormatError::ForeignCode("a compressed bundle".into())),
        start if MAGIC.starts_with(start) && read(0, MAGIC.len() as u64)? == MAGIC => {}
        _ => return Err(FormatError::Corrupt("it is not an offload bundle".into())),
    }
    let count = number(MAGIC.len() as u64)?;
    if count > MAX_ENTRIES {
        return Err(FormatError::Corrupt(format!("it has more than {MAX_ENTRIES} entries")));
    }
    let mut position = MAGIC.len() as u64 + 8;
    let mut others = Vec::new();
    for _ in 0..count {
        let (offset, size, id_bytes) =
            (number(position)?, number(position + 8)?, number(position + 16)?);
        if id_bytes > MAX_ID_BYTES || offset > MAX_BYTES || size > MAX_BYTES {
            return Err(FormatError::TooLarge);
        }
        let id = String::from_utf8_lossy(read(position + 24, id_bytes)?);
        if id == OUR_ID {
            return read(offset, size);
        }
        if !id.starts_with("host-") {
            others.push(id);
        }
        position += 24 + id_bytes;
    }
    Err(FormatError::ForeignCode(format!("code for [{}]", others.join(", "))))
}
