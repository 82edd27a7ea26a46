//! The compute config: every choice that changes a floating-point result.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// Set by hipcc's flags, stored with each kernel, and overridden by `ROSEHIP_MATH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MathConfig {
    /// Single-precision library functions use the device's fast approximations.
    pub approximate: bool,
    /// A multiply and an add may be rounded once.
    pub contract: bool,
    /// Single-precision denormals count as zero.
    pub flush_denormals: bool,
    /// Single-precision division and square root are correctly rounded.
    pub exact_divide_sqrt: bool,
    /// Float atomics use the device's instruction even where it flushes denormals.
    pub unsafe_atomics: bool,
}

impl Default for MathConfig {
    /// HIP's defaults.
    fn default() -> Self {
        Self {
            approximate: false,
            contract: true,
            flush_denormals: false,
            exact_divide_sqrt: true,
            unsafe_atomics: false,
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown maths setting `{0}`; the known ones are approximate, contract, flush-denormals, \
     exact-divide-sqrt and unsafe-atomics, each =on or =off, separated by commas"
)]
pub struct UnknownMathSetting(String);

impl MathConfig {
    fn fields(&mut self) -> [(&'static str, &mut bool); 5] {
        [
            ("approximate", &mut self.approximate),
            ("contract", &mut self.contract),
            ("flush-denormals", &mut self.flush_denormals),
            ("exact-divide-sqrt", &mut self.exact_divide_sqrt),
            ("unsafe-atomics", &mut self.unsafe_atomics),
        ]
    }

    /// Applies a list such as `contract=off,approximate`. [`Display`] writes the same form.
    pub fn overridden(mut self, settings: &str) -> Result<Self, UnknownMathSetting> {
        for setting in settings.split(',').map(str::trim).filter(|it| !it.is_empty()) {
            let unknown = || UnknownMathSetting(setting.into());
            let folded = setting.to_lowercase().replace('_', "-");
            let (name, value) = folded.split_once('=').unwrap_or((&folded, "on"));
            let found = self.fields().into_iter().find(|field| field.0 == name.trim());
            *found.ok_or_else(unknown)?.1 = match value.trim() {
                "on" | "1" | "true" => true,
                "off" | "0" | "false" => false,
                _ => return Err(unknown()),
            };
        }
        Ok(self)
    }
}

impl Display for MathConfig {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut copy = *self;
        let fields = copy.fields();
        let settings =
            fields.map(|(name, on)| format!("{name}={}", if *on { "on" } else { "off" }));
        out.write_str(&settings.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_config_survives_its_text_form() {
        for bits in 0..32 {
            let mut config = MathConfig::default();
            for (index, (_, field)) in config.fields().into_iter().enumerate() {
                *field = bits >> index & 1 == 1;
            }
            assert_eq!(MathConfig::default().overridden(&config.to_string()), Ok(config));
        }
    }

    #[test]
    fn settings_are_read_as_people_type_them() {
        let config =
            MathConfig::default().overridden(" Flush_Denormals , CONTRACT = Off\r").unwrap();
        assert!(config.flush_denormals && !config.contract && config.exact_divide_sqrt);
        let error = config.overridden("fast").unwrap_err().to_string();
        assert!(error.contains("`fast`") && error.contains("approximate"));
    }
}
