//! Where slices go.

use super::file::TraceFile;
use super::summary::Summary;
use parking_lot::Mutex;
use std::time::Instant;

pub struct Output {
    pub origin: Instant,
    pub file: Mutex<TraceFile>,
    pub summary: Mutex<Summary>,
}
