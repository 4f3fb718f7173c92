//! libhiprtc.so: compiling and linking HIP source at run time.

mod exports;
mod names;
mod options;
mod program;
