//! Graphs and stream capture.

mod status;
