//! Where each id of a portable module is defined and decorated.

use crate::ir::{Layout, Type, Value};
use rspirv::spirv::{Decoration, MAGIC_NUMBER, Op as S, Word};
use std::collections::HashMap;

pub(super) type Result<T> = std::result::Result<T, String>;

const HEADER_WORDS: usize = 5;

/// An instruction that is still words.
#[derive(Clone, Copy)]
pub(super) struct Raw<'a> {
    pub op: S,
    /// All after the opcode: any result type, any result id, then the operands.
    pub words: &'a [Word],
}

impl<'a> Raw<'a> {
    fn at(words: &'a [Word], position: usize) -> Result<Self> {
        let first = *words.get(position).ok_or("it ends early")?;
        let op = S::from_u32(first & 0xffff).ok_or("it has an unknown opcode")?;
        let words = words.get(position + 1..position + (first >> 16) as usize);
        Ok(Self { op, words: words.ok_or("an instruction has an impossible length")? })
    }

    pub fn word(self, index: usize) -> Result<Word> {
        self.words.get(index).copied().ok_or_else(|| format!("Op{:?} lacks an operand", self.op))
    }

    pub fn rest(self, start: usize) -> &'a [Word] {
        self.words.get(start..).unwrap_or_default()
    }

    pub fn text(self, start: usize) -> String {
        let bytes = self.rest(start).iter().flat_map(|word| word.to_le_bytes());
        String::from_utf8_lossy(&bytes.take_while(|byte| *byte != 0).collect::<Vec<_>>()).into()
    }
}

#[derive(Debug)]
pub(crate) struct Index {
    pub(super) entry_points: HashMap<String, Word>,
    /// The position of each type, constant, variable, string, function and parameter; else 0.
    definitions: Vec<u32>,
    /// The target and position of each name and decoration, sorted.
    annotations: Vec<(Word, u32)>,
}

impl Index {
    pub fn new(words: &[Word]) -> Result<Self> {
        let bound = match words {
            [MAGIC_NUMBER, _, _, bound, _, ..] if *bound as usize <= words.len() => *bound as usize,
            _ => return Err("its header is wrong".into()),
        };
        let mut index = Self {
            entry_points: HashMap::new(),
            definitions: vec![0; bound],
            annotations: Vec::new(),
        };
        let mut position = HEADER_WORDS;
        while position < words.len() {
            let raw = Raw::at(words, position)?;
            let defined = match raw.op {
                S::EntryPoint => {
                    index.entry_points.insert(raw.text(2), raw.word(1)?);
                    None
                }
                S::Name | S::Decorate => {
                    index.annotations.push((raw.word(0)?, position as u32));
                    None
                }
                S::String
                | S::TypeVoid
                | S::TypeBool
                | S::TypeInt
                | S::TypeFloat
                | S::TypeVector
                | S::TypeArray
                | S::TypeStruct
                | S::TypePointer => Some(raw.word(0)?),
                S::Constant
                | S::ConstantTrue
                | S::ConstantFalse
                | S::ConstantNull
                | S::Variable
                | S::Function
                | S::FunctionParameter => Some(raw.word(1)?),
                _ => None,
            };
            if let Some(id) = defined {
                *index.definitions.get_mut(id as usize).ok_or("an id is past the bound")? =
                    position as u32;
            }
            position += raw.words.len() + 1;
        }
        index.annotations.sort_unstable();
        Ok(index)
    }
}

/// A module with its index.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub words: &'a [Word],
    pub index: &'a Index,
}

impl<'a> Source<'a> {
    fn position(self, id: Word) -> Result<usize> {
        let position = self.index.definitions.get(id as usize).filter(|position| **position != 0);
        Ok(*position.ok_or_else(|| format!("%{id} is not defined"))? as usize)
    }

    pub fn definition(self, id: Word) -> Result<Raw<'a>> {
        Raw::at(self.words, self.position(id)?)
    }

    /// From the function's `OpFunction` up to its `OpFunctionEnd`.
    pub fn function(self, id: Word) -> Result<Vec<Raw<'a>>> {
        let (mut position, mut instructions) = (self.position(id)?, Vec::new());
        loop {
            let raw = Raw::at(self.words, position)?;
            if (raw.op == S::Function) != instructions.is_empty() {
                return Err(format!("%{id} is not a function"));
            } else if raw.op == S::FunctionEnd {
                return Ok(instructions);
            }
            position += raw.words.len() + 1;
            instructions.push(raw);
        }
    }

    fn annotations(self, id: Word) -> impl Iterator<Item = Raw<'a>> {
        let all = &self.index.annotations;
        let own =
            all[all.partition_point(|it| it.0 < id)..].iter().take_while(move |it| it.0 == id);
        own.filter_map(move |it| Raw::at(self.words, it.1 as usize).ok())
    }

    pub fn name(self, id: Word) -> String {
        self.annotations(id).find(|it| it.op == S::Name).map(|it| it.text(1)).unwrap_or_default()
    }

    /// A decoration's own operands start at word 2.
    pub fn decorations(self, id: Word, kind: Decoration) -> impl Iterator<Item = Raw<'a>> {
        self.annotations(id)
            .filter(move |it| it.op == S::Decorate && it.words.get(1) == Some(&(kind as Word)))
    }

    pub fn decoration_word(self, id: Word, kind: Decoration) -> Option<Word> {
        self.decorations(id, kind).next()?.word(2).ok()
    }

    pub fn import_name(self, id: Word) -> Option<String> {
        self.decorations(id, Decoration::LinkageAttributes).next().map(|it| it.text(2))
    }

    /// `None` for void.
    pub fn result_type(self, id: Word) -> Result<Option<Type>> {
        if self.definition(id)?.op == S::TypeVoid { Ok(None) } else { self.ty(id).map(Some) }
    }

    pub fn ty(self, id: Word) -> Result<Type> {
        let raw = self.definition(id)?;
        if raw.op != S::TypeVector {
            return self.scalar(id);
        }
        match (self.scalar(raw.word(1)?)?.element(), raw.word(2)?) {
            (Some(element), lanes @ (2 | 4 | 8 | 16)) => Ok(Type::Vector(element, lanes as u8)),
            _ => Err(format!("%{id} is an unknown kind of vector")),
        }
    }

    fn scalar(self, id: Word) -> Result<Type> {
        let raw = self.definition(id)?;
        let ty = match (raw.op, raw.rest(1)) {
            (S::TypeBool, _) => Some(Type::Bool),
            (S::TypeInt, [bits, _]) => Type::integer(*bits),
            (S::TypeFloat, [32]) => Some(Type::F32),
            (S::TypeFloat, [64]) => Some(Type::F64),
            (S::TypePointer, _) => Some(Type::Ptr),
            _ => None,
        };
        ty.ok_or_else(|| format!("%{id} is not a scalar type"))
    }

    pub fn constant(self, id: Word) -> Result<Value> {
        let raw = self.definition(id)?;
        let bits = match (raw.op, raw.rest(2)) {
            (S::ConstantFalse | S::ConstantNull, []) => 0,
            (S::ConstantTrue, []) => 1,
            (S::Constant, words) => number(words),
            _ => return Err(format!("%{id} is not a constant")),
        };
        Ok(Value::constant(self.scalar(raw.word(0)?)?, bits))
    }

    /// The layout of what a variable or a by-value parameter points to.
    pub fn pointee_layout(self, id: Word) -> Result<Layout> {
        let pointer = self.definition(self.definition(id)?.word(0)?)?;
        let mut array = self.definition(pointer.word(2)?)?;
        if array.op == S::TypeStruct {
            array = self.definition(array.word(1)?)?;
        }
        let count = self.constant(array.word(2)?)?.bits().unwrap_or_default();
        let size = count.saturating_mul(self.scalar(array.word(1)?)?.bytes().into());
        Ok(Layout { size, align: self.decoration_word(id, Decoration::Alignment).unwrap_or(1) })
    }
}

/// A literal of one or two words.
pub(super) fn number(words: &[Word]) -> u64 {
    words.iter().rev().fold(0, |high, low| high << 32 | u64::from(*low))
}
