//! OpenCL C.
