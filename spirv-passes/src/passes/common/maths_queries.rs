//! Tells the headers' maths where the device's own operation serves, so that their software goes.

use crate::ir::{Intrinsic, Module, Ptx, Rewrite};
use crate::{MathConfig, Target};

pub(crate) fn run(module: &mut Module, math: MathConfig, target: &Target) {
    module.rewrite(|_, instruction| {
        let is_accurate = target.features.accurate_maths;
        let serves = match instruction.intrinsic() {
            Some(Intrinsic::DividesExactly) => {
                is_accurate && math.exact_divide_sqrt && !math.flush_denormals
            }
            Some(Intrinsic::HasAccurateWaves) => is_accurate,
            Some(Intrinsic::HasByteFloats) => target.offers(Ptx::FloatToE4m3),
            _ => return Rewrite::Keep,
        };
        Rewrite::Replace(u32::from(serves).into())
    });
}
