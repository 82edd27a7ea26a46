//! The functions of SPIR-V's `OpenCL.std` set that code objects may use, on scalars.
//!
//! The headers name one as `__rosehip_cl_NAME_TYPE`, such as `__rosehip_cl_erfc_f64`.

use super::Type;
use rspirv::spirv::OpenclStd100Op;

/// The types that a function takes and gives, where `T` is its first argument's.
#[derive(Clone, Copy)]
enum Form {
    /// This many floats `T`, giving `T`.
    Float(usize),
    /// This many 32-bit floats, giving one.
    Single(usize),
    /// A float `T` and a 32-bit integer, giving `T`.
    Scaled,
    /// A float, giving a 32-bit integer.
    Exponent,
    /// This many integers `T`, giving `T`.
    Integer(usize),
}

macro_rules! math_ops {
    ($($form:expr => $($name:ident)*;)*) => {
        /// Named as in the specification.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum MathOp {
            $($($name,)*)*
        }

        impl MathOp {
            const ALL: &[Self] = &[$($(Self::$name,)*)*];

            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$name => stringify!($name),)*)*
                }
            }

            pub(crate) fn opcode(self) -> u32 {
                match self {
                    $($(Self::$name => OpenclStd100Op::$name as u32,)*)*
                }
            }

            fn form(self) -> Form {
                match self {
                    $($(Self::$name)|* => $form,)*
                }
            }
        }
    };
}

math_ops! {
    Form::Float(1) => acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erfc erf exp exp2
        exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi
        sqrt tan tanh tanpi tgamma trunc;
    Form::Float(2) => atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder;
    Form::Float(3) => fma;
    Form::Single(1) => native_cos native_exp native_exp2 native_exp10 native_log native_log2
        native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan;
    Form::Single(2) => native_divide native_powr;
    Form::Scaled => ldexp pown;
    Form::Exponent => ilogb;
    Form::Integer(1) => clz popcount s_abs;
    Form::Integer(2) => s_max u_max s_min u_min s_mul_hi u_mul_hi rotate;
}

impl MathOp {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|op| op.name() == name)
    }

    pub(crate) fn from_opcode(opcode: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|op| op.opcode() == opcode)
    }

    /// The result's type, or `None` when the function does not take such arguments.
    pub fn result_type(self, arguments: &[Type]) -> Option<Type> {
        let first = *arguments.first()?;
        let are = |count| arguments.len() == count && arguments.iter().all(|ty| *ty == first);
        match self.form() {
            Form::Float(count) => (first.is_float() && are(count)).then_some(first),
            Form::Single(count) => (first == Type::F32 && are(count)).then_some(first),
            Form::Scaled => (first.is_float() && arguments[1..] == [Type::I32]).then_some(first),
            Form::Exponent => (first.is_float() && are(1)).then_some(Type::I32),
            Form::Integer(count) => (first.is_integer() && are(count)).then_some(first),
        }
    }
}
