//! The bytes that a variable starts with.

use super::symbols::Symbols;
use crate::error::{Refusable, refuse};
use crate::llvm::{self, Opcode};

/// Eight bytes that hold an address in a variable.
pub struct Pointer<'m> {
    pub offset: u64,
    pub target: llvm::Value<'m>,
    pub addend: i64,
}

#[derive(Default)]
pub struct Image<'m> {
    /// Without the zeros at the end.
    pub bytes: Vec<u8>,
    pub pointers: Vec<Pointer<'m>>,
}

impl<'m> Image<'m> {
    pub fn new(symbols: &mut Symbols<'m>, initialiser: llvm::Value<'m>) -> Refusable<Self> {
        let mut image = Self::default();
        image.add(symbols, 0, initialiser)?;
        Ok(image)
    }

    fn add(
        &mut self,
        symbols: &mut Symbols<'m>,
        offset: u64,
        constant: llvm::Value<'m>,
    ) -> Refusable<()> {
        let (source, ty) = (symbols.source, constant.ty());
        if constant.is_zero() || constant.is_undefined() {
            return Ok(());
        }
        if let Some(data) = constant.data() {
            self.write(offset, data);
        } else if constant.is_integer_constant() || constant.is_float_constant() {
            let words = constant.words(source.bits_of(ty));
            self.write(offset, &words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>());
        } else if ty.member_count().is_some() && !constant.is_expression() {
            if ty.is_vector()
                && u64::from(source.bits_of(ty.lane())) != 8 * source.size_of(ty.lane())
            {
                return refuse(format!("a constant of the type `{ty}`"));
            }
            for (member, index) in constant.operands().zip(0..) {
                self.add(symbols, offset + source.offset_of(ty, index), member)?;
            }
        } else {
            match evaluate(symbols, constant)? {
                (Some(target), addend) => self.pointers.push(Pointer { offset, target, addend }),
                (None, number) => self.write(offset, &number.to_le_bytes()),
            }
        }
        Ok(())
    }

    /// Offsets only grow.
    fn write(&mut self, offset: u64, bytes: &[u8]) {
        if let Some(last) = bytes.iter().rposition(|byte| *byte != 0) {
            self.bytes.resize(offset as usize, 0);
            self.bytes.extend(&bytes[..=last]);
        }
    }
}

/// A 64-bit constant, as a number that may be relative to a variable's address.
fn evaluate<'m>(
    symbols: &mut Symbols<'m>,
    constant: llvm::Value<'m>,
) -> Refusable<(Option<llvm::Value<'m>>, i64)> {
    use Opcode::{
        LLVMAdd, LLVMAddrSpaceCast, LLVMGetElementPtr, LLVMIntToPtr, LLVMPtrToInt, LLVMSub,
    };
    let unknown = || refuse(format!("the constant `{constant}`"));
    if let Some(number) = constant.signed() {
        return Ok((None, number));
    } else if constant.is_zero() || constant.is_undefined() {
        return Ok((None, 0));
    } else if constant.is_alias() {
        return evaluate(symbols, constant.aliasee());
    } else if constant.is_function() {
        return Ok((None, symbols.address(constant) as i64));
    } else if constant.is_variable() && constant.is_shared() {
        return refuse("the address of a `__shared__` variable in a static one");
    } else if constant.is_variable() {
        return Ok((Some(constant), 0));
    }
    let Some(opcode) = constant.opcode().filter(|_| symbols.source.bits_of(constant.ty()) == 64)
    else {
        return unknown();
    };
    let (base, number) = evaluate(symbols, constant.operand(0))?;
    let step = match opcode {
        LLVMAddrSpaceCast | LLVMIntToPtr | LLVMPtrToInt => 0,
        LLVMGetElementPtr => match super::offsets::offset_terms(symbols.source, constant) {
            (terms, bytes) if terms.is_empty() => bytes,
            _ => return unknown(),
        },
        LLVMAdd | LLVMSub => match evaluate(symbols, constant.operand(1))? {
            (None, right) if opcode == LLVMAdd => right,
            (None, right) => right.wrapping_neg(),
            _ => return unknown(),
        },
        _ => return unknown(),
    };
    Ok((base, number.wrapping_add(step)))
}
