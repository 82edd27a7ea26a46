//! Changes that keep an input well formed, so that they get past a reader's first checks.

use crate::code_object::bytes_of;
use fastrand::Rng;
use std::ops::Range;

const HEADER_WORDS: usize = 5;

/// Where each SPIR-V instruction is, up to the first of an impossible length.
fn instructions(words: &[u32]) -> impl Iterator<Item = Range<usize>> {
    let at = |start: usize| {
        let end = start + (*words.get(start)? >> 16) as usize;
        (start < end && end <= words.len()).then_some(start..end)
    };
    std::iter::successors(at(HEADER_WORDS), move |last| at(last.end))
}

/// Removes, repeats or moves a SPIR-V instruction, or gives it another's opcode or operand.
pub fn instruction(input: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut words: Vec<_> = input.as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)).collect();
    let all: Vec<_> = instructions(&words).collect();
    let (own, other) = (random.choice(&all)?.clone(), random.choice(&all)?.clone());
    let opcode = |range: &Range<usize>| words[range.start] & 0xffff;
    match random.u8(..8) {
        0 => drop(words.drain(own)),
        1 => drop(words.splice(other.start..other.start, words[own].to_vec())),
        2 if own.start < other.start => words[own.start..other.end].rotate_left(own.len()),
        2 => words[other.start..own.end].rotate_right(own.len()),
        3 => words[own.start] = (own.len() as u32) << 16 | opcode(&other),
        _ => {
            let is_alike = |it: &&Range<usize>| opcode(it) == opcode(&own) && it.len() == own.len();
            let alike = random.choice(all.iter().filter(is_alike).collect::<Vec<_>>())?;
            let operand = random.usize(..own.len());
            words[own.start + operand] = words[alike.start + operand];
        }
    }
    Some(bytes_of(&words))
}

/// Replaces a decimal number with one near a power of two.
pub fn number(input: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut pieces: Vec<_> =
        input.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let numbers: Vec<_> = (0..pieces.len()).filter(|it| pieces[*it][0].is_ascii_digit()).collect();
    let value = ((1i128 << random.u8(..=64)) + random.choice([-8, -1, 0, 0, 0, 1])?).to_string();
    pieces[random.choice(numbers)?] = value.as_bytes();
    Some(pieces.concat())
}
