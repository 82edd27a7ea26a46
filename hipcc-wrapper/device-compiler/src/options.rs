//! The command line.

use crate::error::Error;
use crate::prepare::Effort;
use spirv_passes::MathConfig;
use std::ffi::{CString, OsString};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    CodeObject,
    /// Bitcode whose kernels carry their compute config, for a later link.
    Prelinked,
    /// The optimised module, for people to read.
    LlvmText,
    /// The translated module, for people to read.
    IrText,
}

pub struct Options {
    pub effort: Effort,
    /// For the kernels that carry none.
    pub math: MathConfig,
    pub product: Product,
    pub for_llvm: Vec<CString>,
    pub output: PathBuf,
    pub inputs: Vec<PathBuf>,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Self, Error> {
        let (mut effort, mut product) = (Effort::Full, Product::CodeObject);
        let (mut math, mut output, mut inputs) = (MathConfig::default(), None, Vec::new());
        let mut for_llvm = Vec::new();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let mut value =
                || arguments.next().ok_or_else(|| Error::Usage(format!("{text} needs a value")));
            match &*text {
                "-O0" => effort = Effort::Light,
                "-O1" | "-O2" | "-O3" => effort = Effort::Full,
                "--math" => math = math.overridden(&value()?.to_string_lossy())?,
                "--llvm" => for_llvm.extend(CString::new(value()?.into_encoded_bytes())),
                "--prelink" => product = Product::Prelinked,
                "--print-llvm" => product = Product::LlvmText,
                "--print-ir" => product = Product::IrText,
                "-o" => output = Some(value()?.into()),
                flag if flag.starts_with('-') => {
                    return Err(Error::Usage(format!("unknown option {flag}")));
                }
                _ => inputs.push(argument.into()),
            }
        }
        let output = output.ok_or_else(|| Error::Usage("no output is named".into()))?;
        Ok(Self { effort, math, product, for_llvm, output, inputs })
    }
}
