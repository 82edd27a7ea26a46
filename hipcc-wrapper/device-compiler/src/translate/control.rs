//! Blocks, phis and terminators.

use super::body::Body;
use super::types;
use crate::error::{Refusable, refuse};
use crate::llvm::{self, Opcode};
use spirv_passes::ir::{BlockId, IntTest, Op, Terminator, Value};
use std::collections::HashSet;

/// The blocks that the entry reaches, each after those that dominate it.
fn reverse_postorder(entry: llvm::Block<'_>) -> Vec<llvm::Block<'_>> {
    let (mut order, mut seen) = (Vec::new(), HashSet::from([entry]));
    let mut stack = vec![(entry, entry.successors())];
    while let Some((block, successors)) = stack.last_mut() {
        match successors.pop() {
            Some(next) if seen.insert(next) => stack.push((next, next.successors())),
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

fn is_constant_step(value: llvm::Value<'_>) -> bool {
    value.opcode() == Some(Opcode::LLVMGetElementPtr)
        && value.operands().skip(1).all(|index| index.is_integer_constant())
}

impl<'m> Body<'_, 'm> {
    pub fn all_blocks(&mut self, function: llvm::Value<'m>) -> Refusable<()> {
        let order = reverse_postorder(function.first_block().expect("it has a body"));
        for &block in &order {
            self.blocks.insert(block, [self.b.function.add_block(); 2]);
        }
        self.b.terminate(Terminator::Jump(self.start(order[0])));
        for &block in &order {
            self.b.block = self.start(block);
            for instruction in block.instructions() {
                self.b.location = self.symbols.location(instruction);
                self.instruction(block, instruction)?;
            }
            self.blocks.insert(block, [self.start(block), self.b.block]);
        }
        self.b.location = None;
        order.into_iter().try_for_each(|block| self.complete_phis(block))
    }

    fn start(&self, block: llvm::Block<'m>) -> BlockId {
        self.blocks[&block][0]
    }

    fn instruction(&mut self, block: llvm::Block<'m>, source: llvm::Value<'m>) -> Refusable<()> {
        let opcode = source.opcode().expect("it is an instruction");
        let parts = if source.is_phi() {
            let types = types::parts(source.ty())?;
            types.into_iter().map(|ty| self.b.value(Op::Phi(Vec::new()), &[], ty)).collect()
        } else if source == block.terminator() {
            let targets: Vec<_> = block.successors().into_iter().map(|it| self.start(it)).collect();
            let terminator = self.terminator(source, opcode, &targets)?;
            self.b.terminate(terminator);
            return Ok(());
        } else if is_constant_step(source) && !is_constant_step(source.operand(0)) {
            // Each use repeats it. It is free in an access, while one that the optimiser moved
            // out of a loop would take a register, or memory at each barrier on a CPU.
            return Ok(());
        } else {
            self.operation(source, opcode)?
        };
        self.values.insert(source, parts);
        Ok(())
    }

    fn complete_phis(&mut self, block: llvm::Block<'m>) -> Refusable<()> {
        let (start, mut first_part) = (self.start(block), 0);
        for phi in block.instructions().take_while(|it| it.is_phi()) {
            let mut seen = HashSet::new();
            for (predecessor, value) in phi.incoming().filter(|it| seen.insert(it.0)) {
                let Some(&[_, end]) = self.blocks.get(&predecessor) else { continue };
                self.b.block = end;
                let parts = self.value(value)?;
                for (phi, part) in
                    self.b.function[start].instructions[first_part..].iter_mut().zip(parts)
                {
                    if let Op::Phi(blocks) = &mut phi.op {
                        blocks.push(end);
                        phi.operands.push(part);
                    }
                }
            }
            first_part += self.values[&phi].len();
        }
        Ok(())
    }

    fn terminator(
        &mut self,
        source: llvm::Value<'m>,
        opcode: Opcode,
        targets: &[BlockId],
    ) -> Refusable<Terminator> {
        Ok(match (opcode, targets) {
            (Opcode::LLVMBr, &[target]) => Terminator::Jump(target),
            (Opcode::LLVMBr, &[if_true, if_false]) => {
                Terminator::Branch { condition: self.single(source.operand(0))?, if_true, if_false }
            }
            (Opcode::LLVMSwitch, [default, targets @ ..]) => {
                let (selector, keys) = self.selector(source)?;
                let cases = keys.into_iter().zip(targets.iter().copied()).collect();
                Terminator::Switch { selector, cases, default: *default }
            }
            (Opcode::LLVMRet, _) if source.operand_count() == 0 => Terminator::Return(None),
            (Opcode::LLVMRet, _) => {
                let parts = self.operand(source, 0)?;
                if let Some(address) = self.result_address {
                    self.store_results(address, &parts);
                }
                Terminator::Return(self.b.function.result.map(|_| parts[0]))
            }
            (Opcode::LLVMUnreachable, _) => Terminator::Unreachable,
            (Opcode::LLVMIndirectBr, _) => return refuse("a computed `goto`"),
            (Opcode::LLVMCallBr, _) => return refuse("`asm goto`"),
            _ => return refuse("C++ exceptions"),
        })
    }

    /// A switch's selector in 32 or 64 bits, and the number for each case.
    fn selector(&mut self, switch: llvm::Value<'m>) -> Refusable<(Value, Vec<u64>)> {
        let selector = self.integer(switch.operand(0))?;
        let (bits, cases) = (selector.bits, switch.cases());
        if bits <= 64 {
            let selector = selector.resize(&mut self.b, bits.next_multiple_of(32));
            return Ok((selector.value(), cases.iter().map(|it| it.words(bits)[0]).collect()));
        }
        let mut chosen = Value::from(0u32);
        for (case, number) in cases.iter().zip(1u32..) {
            let key = self.integer(*case)?;
            let matches = selector.compare(&mut self.b, IntTest::Eq, &key);
            chosen = self.b.select(matches, number, chosen);
        }
        Ok((chosen, (1..=cases.len() as u64).collect()))
    }
}
