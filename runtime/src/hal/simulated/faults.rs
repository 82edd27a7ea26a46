//! Makes a chosen driver call fail.

use crate::hal::{Error, Result};

/// Each call of the HAL that can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Open,
    Allocate,
    CreateQueue,
    Build,
    Launch,
    Copy,
    Fill,
    Signal,
    QueueWait,
    Hold,
    IsComplete,
    HostWait,
    Nanoseconds,
}

#[derive(Default)]
pub struct Faults {
    /// The kind of call, how many of that kind succeed first, and what the next one gives.
    pub planned: Option<(Call, usize, Error)>,
    /// Set by a planned [`Error::DeviceLost`]. Every later call fails too.
    pub is_lost: bool,
}

impl Faults {
    pub fn check(&mut self, call: Call) -> Result<()> {
        if self.is_lost {
            return Err(Error::DeviceLost("it stays lost".into()));
        }
        if let Some((.., error)) = self.planned.take_if(|it| it.0 == call && it.1 == 0) {
            self.is_lost = matches!(error, Error::DeviceLost(_));
            return Err(error);
        }
        self.planned.iter_mut().filter(|it| it.0 == call).for_each(|it| it.1 -= 1);
        Ok(())
    }
}
