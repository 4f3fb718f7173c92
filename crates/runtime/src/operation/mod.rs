//! The one form of work: what a stream queues, a capture records and a plan holds.

mod kernel;
mod transfer;

use std::any::Any;
use std::sync::Arc;

pub use kernel::{Arguments, Cooperative, Launch, LoadedKernel, Shape};
pub use transfer::{Copy3D, Extent, Fill, Region, Residence};

use crate::device::Executable;
use crate::{Address, Event};

/// Validated work that owns its arguments.
#[derive(Clone)]
pub enum Operation {
    /// Only orders other steps.
    Empty,
    Kernel(Launch),
    Copy(Copy3D),
    Fill(Fill),
    /// Runs on a thread of the device's, with no lock held, and holds later work until it returns.
    HostCall(HostFunction),
    /// As [`crate::device::Queue::record`], on the event's marker.
    Record(Arc<Event>),
    /// As [`crate::device::Queue::wait`], on the event's marker.
    Wait(Arc<Event>),
    /// Where stream-ordered memory becomes usable. The runtime has already obtained it, so a
    /// device has nothing to do.
    Allocate(Retained),
    /// Where stream-ordered memory stops being used. A queue drops this soon after all earlier
    /// work has finished. In a plan it only orders other steps.
    Free(Retained),
    WaitValue(WaitValue),
    WriteValue(Word),
    /// A launch of a whole graph, or a child graph in a plan.
    Graph(GraphLaunch),
}

/// Something that must outlive an operation. Dropping it may call the device, so a thread that
/// must not (a driver's callback) passes it to [`crate::background::defer`].
pub type Retained = Arc<dyn Any + Send + Sync>;

/// A plan calls it once for each launch.
pub type HostFunction = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
pub struct GraphLaunch {
    pub executable: Arc<dyn Executable>,
    /// A queue drops this soon after the launch has finished, whether or not anyone waits for it.
    pub retained: Option<Retained>,
}

/// An aligned word of memory that the device can reach, and a value for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word {
    pub address: Address,
    pub value: u64,
    /// 64 bits rather than 32.
    pub wide: bool,
}

/// Holds later work until a word in memory meets a condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaitValue {
    pub word: Word,
    pub mask: u64,
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    AtLeast,
    Equal,
    /// Some bit is set in both.
    And,
    /// Some bit is clear in both.
    Nor,
}

impl WaitValue {
    pub fn is_met_by(&self, found: u64) -> bool {
        let mask = if self.word.wide { self.mask } else { self.mask & u64::from(u32::MAX) };
        let (found, value) = (found & mask, self.word.value);
        match self.condition {
            Condition::AtLeast => found >= value,
            Condition::Equal => found == value,
            Condition::And => found & value != 0,
            Condition::Nor => !(found | value) & mask != 0,
        }
    }
}
