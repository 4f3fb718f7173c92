//! Decides which thread runs which operation, and when.
//!
//! No thread belongs to a queue. The right to go on with a queue or a plan is a value, a
//! [`Strand`]. A thread that holds one runs short operations one after another. At any other
//! operation it hands the strand to whatever will finish that: a team, a timeline, or a thread for
//! blocking calls. So a waiting queue holds no thread, and a chain of tiny kernels wakes none.

mod blocking;
mod execute;
mod plan;
mod protocol;
mod runner;
mod sequence;
mod sync;
mod team;
mod workers;

pub use plan::{EventBindings, PreparedPlan};
pub use sequence::{Job, Point, Sequence, Stamp};
pub use workers::Workers;

use std::sync::Arc;

use plan::PlanRun;
use protocol::{Place, Turn};

enum Strand {
    /// Starts the turn's job.
    Queue(Arc<Sequence>, Turn<Job>),
    /// Goes on from the turn's job, which has finished.
    AfterJob(Arc<Sequence>, Turn<Job>),
    /// Starts a step that is ready, if one is left.
    Plan(Arc<PlanRun>),
    /// Goes on from this step, which has finished.
    AfterStep(Arc<PlanRun>, u32),
}

impl Strand {
    #[inline]
    fn place(&self) -> Place {
        match self {
            Self::Queue(sequence, turn) | Self::AfterJob(sequence, turn) => {
                sequence.place(turn.number())
            }
            Self::Plan(run) | Self::AfterStep(run, _) => run.place,
        }
    }
}
