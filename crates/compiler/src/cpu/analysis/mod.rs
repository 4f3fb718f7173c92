//! How a kernel's values and branches vary across threads, and what follows for running it.

mod barriers;
mod choice;
mod coherence;
mod cost;
mod deferral;
mod derive;
mod gang;
mod hopes;
mod liveness;
mod memory_map;
mod plan;
mod schedule;
mod shape;
mod shapes;
mod streams;

pub use barriers::{Barriers, barrier_blocks};
pub use coherence::Test;
pub use derive::{Derivation, Operation};
pub use gang::{Arrangement, Gang};
pub use hopes::{Ground, Hope};
pub use liveness::Liveness;
pub use memory_map::MemoryMap;
pub use plan::{Path, Plan, Routine};
pub use schedule::Schedule;
pub use shape::{Linear, Shape};
pub use shapes::{Shapes, inputs};
