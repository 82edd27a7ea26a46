//! Values that a function reads from its surroundings, and that can become parameters instead.

use super::{Builder, Function, GlobalId, Instruction, Intrinsic, Op, Rewrite, Type, Value};
use crate::Hidden;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ambient {
    Global(GlobalId),
    Hidden {
        value: Hidden,
        read_only: bool,
    },
    /// An index or size, on an axis.
    Coordinate(Intrinsic, u32),
}

impl Ambient {
    fn read_by(instruction: &Instruction) -> Option<Self> {
        match instruction.op {
            Op::Hidden { value, read_only } => Some(Self::Hidden { value, read_only }),
            Op::Intrinsic(intrinsic) if intrinsic.takes_axis() => {
                Some(Self::Coordinate(intrinsic, instruction.operands[0].bits()? as u32))
            }
            _ => None,
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Hidden { value, .. } => value.ty(),
            Self::Global(_) => Type::Ptr,
            Self::Coordinate(..) => Type::I32,
        }
    }

    pub fn read(self, b: &mut Builder) -> Value {
        match self {
            Self::Global(id) => Value::Global(id),
            Self::Hidden { value, read_only } => {
                b.value(Op::Hidden { value, read_only }, &[], self.ty())
            }
            Self::Coordinate(intrinsic, axis) => b.query(intrinsic, &[axis.into()]),
        }
    }
}

impl Function {
    /// Appends a parameter for each ambient value that passes `filter`, and lists them in order.
    pub(crate) fn take_ambient(&mut self, filter: impl Fn(&Ambient) -> bool) -> Vec<Ambient> {
        let globals = self.operands().filter_map(Value::global).map(Ambient::Global);
        let used: BTreeSet<_> = self
            .instructions()
            .filter_map(Ambient::read_by)
            .chain(globals)
            .filter(filter)
            .collect();
        let mut parameters = BTreeMap::new();
        for ambient in used {
            let parameter = self.add_parameter(ambient.ty());
            parameter.no_alias = matches!(ambient, Ambient::Hidden { read_only: true, .. });
            parameters.insert(ambient, Value::Local(parameter.id));
        }
        self.rewrite(|_, instruction| {
            Ambient::read_by(instruction)
                .and_then(|it| parameters.get(&it))
                .map_or(Rewrite::Keep, |it| Rewrite::Replace(*it))
        });
        for operand in self.operands_mut() {
            *operand = *operand
                .global()
                .and_then(|id| parameters.get(&Ambient::Global(id)))
                .unwrap_or(operand);
        }
        parameters.into_keys().collect()
    }
}
