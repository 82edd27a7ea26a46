//! The C entry points, one file per chapter of HIP.
