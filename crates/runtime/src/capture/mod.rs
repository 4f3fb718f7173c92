//! Stream capture: recording the work given to streams as a graph, instead of running it.
//!
//! A capture begins on one stream, and spreads to each stream that waits for an event recorded in
//! it. All captures share one lock, which work on other streams never takes.

mod recording;
mod rules;

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::Mutex;
use recording::Recording;
pub use rules::*;

use crate::graph::{Graph, GraphError, Work};
use crate::handle::RawHandle;
use crate::stream::Role;
use crate::{Address, Context, Event, Operation, Result, Stream};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CaptureError {
    #[error("{0} is not allowed during stream capture")]
    Unsupported(&'static str),
    #[error("the null stream would have to wait for a blocking stream that is capturing")]
    Implicit,
    #[error("the event was recorded in a capture, so it will never be reached")]
    CapturedEvent,
    #[error("an earlier error has invalidated the capture")]
    Invalidated,
    #[error("the wait would merge two captures")]
    Merge,
    #[error("the stream is already capturing")]
    AlreadyCapturing,
    #[error("the stream is not capturing")]
    NotCapturing,
    #[error("a stream is capturing into the graph")]
    GraphInUse,
    #[error("the capture began on another stream")]
    Unmatched,
    #[error("the capture began on another thread")]
    WrongThread,
    #[error("a forked stream has work that the first stream never waited for")]
    Unjoined,
}

/// Whether a stream takes part in a capture.
#[derive(Default)]
pub struct StreamCapture(AtomicBool);

impl StreamCapture {
    #[inline]
    pub fn is_capturing(&self) -> bool {
        self.0.load(SeqCst)
    }
}

static RECORDINGS: Mutex<Vec<Recording>> = Mutex::new(Vec::new());
/// The length of [`RECORDINGS`], for those who would rather not lock it.
static RECORDING_COUNT: AtomicUsize = AtomicUsize::new(0);

#[inline]
fn any_in_progress() -> bool {
    RECORDING_COUNT.load(SeqCst) != 0
}

fn position_of(recordings: &[Recording], stream: &Stream) -> Result<usize, CaptureError> {
    recordings.iter().position(|one| one.includes(stream)).ok_or(CaptureError::NotCapturing)
}

fn with_recording<T>(stream: &Stream, act: impl FnOnce(&mut Recording) -> Result<T>) -> Result<T> {
    let mut recordings = RECORDINGS.lock();
    let position = position_of(&recordings, stream)?;
    act(&mut recordings[position])
}

fn take(recordings: &mut Vec<Recording>, position: usize) -> Recording {
    RECORDING_COUNT.fetch_sub(1, SeqCst);
    let recording = recordings.swap_remove(position);
    recording.release_streams();
    recording
}

/// Starts to record into a new graph, or into `target` after some of its nodes.
pub fn begin(
    stream: &Arc<Stream>,
    mode: Mode,
    target: Option<(Arc<Graph>, &[RawHandle])>,
) -> Result<()> {
    if stream.role() == Role::Null {
        return Err(CaptureError::Unsupported("the null stream").into());
    }
    let mut recordings = RECORDINGS.lock();
    if stream.capture.is_capturing() {
        return Err(CaptureError::AlreadyCapturing.into());
    }
    let (graph, after) = target.unzip();
    let after = after.unwrap_or_default();
    if let Some(graph) = &graph {
        check_nodes(graph, after)?;
    }
    let mut recording = Recording::new(stream, mode, graph);
    recording.redirect(stream, after, false);
    recordings.push(recording);
    RECORDING_COUNT.fetch_add(1, SeqCst);
    Ok(())
}

fn check_nodes(graph: &Graph, nodes: &[RawHandle]) -> Result<(), GraphError> {
    let foreign = nodes.iter().find(|&&node| !graph.contains(node));
    foreign.map_or(Ok(()), |&node| Err(GraphError::ForeignNode(node)))
}

/// Gives the recorded graph. Unless the stream or thread is wrong, the capture ends in any case.
pub fn end(stream: &Stream) -> Result<Arc<Graph>> {
    let mut recordings = RECORDINGS.lock();
    let position = position_of(&recordings, stream)?;
    recordings[position].check_may_end(stream)?;
    let recording = take(&mut recordings, position);
    drop(recordings);
    Ok(recording.finish()?)
}

/// Called as a stream's handle is destroyed. A capture dies with its first stream.
pub(crate) fn forget_stream(stream: &Stream) {
    if !stream.capture.is_capturing() {
        return;
    }
    let mut recordings = RECORDINGS.lock();
    if let Ok(position) = position_of(&recordings, stream)
        && recordings[position].began_on(stream)
    {
        let recording = take(&mut recordings, position);
        drop(recordings);
        recording.abandon();
    }
}

pub enum Status {
    None,
    Invalidated,
    Active {
        id: u64,
        graph: RawHandle,
        /// The nodes that the stream's next work will follow. The stream keeps this very list
        /// until it next changes, so a program may be lent its address.
        dependencies: Arc<[RawHandle]>,
    },
}

pub fn status(stream: &Stream) -> Result<Status> {
    if stream.role() == Role::Null && rules::blocks_null_stream(stream.context()) {
        return Err(CaptureError::Implicit.into());
    }
    if !stream.capture.is_capturing() {
        return Ok(Status::None);
    }
    Ok(with_recording(stream, |recording| Ok(recording.status(stream))).unwrap_or(Status::None))
}

/// Adds to the nodes that the stream's next work will follow, or replaces them.
pub fn update_dependencies(stream: &Stream, nodes: &[RawHandle], replace: bool) -> Result<()> {
    with_recording(stream, |recording| {
        check_nodes(recording.graph()?, nodes)?;
        recording.redirect(stream, nodes, replace);
        Ok(())
    })
}

/// Takes `operation` into the stream's capture, or gives it back to be run.
#[inline]
pub(crate) fn intercept(stream: &Arc<Stream>, operation: Operation) -> Result<Option<Operation>> {
    if !any_in_progress() {
        return Ok(Some(operation));
    }
    let captured = match &operation {
        Operation::Record(event) => mark(stream, event)?,
        Operation::Wait(event) => join(stream, event)?,
        _ if stream.capture.is_capturing() => return add(stream, operation.into()).map(|()| None),
        _ => false,
    };
    Ok((!captured).then_some(operation))
}

/// Adds a node to the capture of `stream`, which must be capturing. An event's record or wait
/// becomes a node this way, where [`Stream::submit`] would make it an edge.
pub fn add(stream: &Stream, work: Work) -> Result<()> {
    with_recording(stream, |recording| recording.add(stream, work))
}

impl Stream {
    /// As [`Stream::submit`], but a capture gets a node in any case, which `describe` may annotate.
    #[inline]
    pub fn submit_node(
        self: &Arc<Self>,
        operation: Operation,
        describe: impl FnOnce(Work) -> Work,
    ) -> Result<()> {
        if self.capture.is_capturing() {
            add(self, describe(operation.into()))
        } else {
            self.submit(operation)
        }
    }
}

/// Adds an allocation node to the capture of `stream`, for memory on `owner`.
pub fn allocate(stream: &Stream, owner: &'static Context, size: usize) -> Result<Address> {
    with_recording(stream, |recording| recording.allocate(stream, owner, size))
}

/// Adds a free node to the capture of `stream`.
pub fn free(stream: &Stream, address: Address) -> Result<()> {
    with_recording(stream, |recording| recording.free(stream, address))
}

/// Moves `event` into the stream's capture, or out of any if the stream has none.
fn mark(stream: &Stream, event: &Event) -> Result<bool> {
    let mut captured = false;
    for recording in RECORDINGS.lock().iter_mut() {
        if recording.includes(stream) {
            recording.mark(stream, event)?;
            captured = true;
        } else {
            recording.unmark(event);
        }
    }
    Ok(captured)
}

/// Brings `stream` into the capture that `event` was recorded in, if there is one.
fn join(stream: &Arc<Stream>, event: &Event) -> Result<bool> {
    let mut recordings = RECORDINGS.lock();
    let Some(source) = recordings.iter().position(|one| one.has_marked(event)) else {
        return Ok(false);
    };
    match position_of(&recordings, stream) {
        Ok(own) if own != source => {
            recordings[own].invalidate();
            recordings[source].invalidate();
            Err(CaptureError::Merge.into())
        }
        Err(_) if stream.role() == Role::Null => {
            recordings[source].invalidate();
            Err(CaptureError::Implicit.into())
        }
        _ => recordings[source].join(stream, event).map(|()| true),
    }
}
