//! How a kernel's values and branches vary across threads, and what follows for running it.

mod barriers;
mod coherence;
mod cost;
mod derive;
mod gang;
mod liveness;
mod memory_map;
mod plan;
mod schedule;
mod shape;
mod shapes;

pub use barriers::{Barriers, barrier_blocks};
pub use coherence::Test;
pub use derive::{Derivation, Operation};
pub use gang::{Arrangement, Gang};
pub use liveness::Liveness;
pub use memory_map::MemoryMap;
pub use plan::{Path, Plan, Routine};
pub use schedule::Schedule;
pub use shape::{Linear, Shape};
pub use shapes::{Shapes, inputs};
