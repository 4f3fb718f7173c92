//! Stream capture.

use rosehip_runtime::capture::{self, Mode, Status};

use super::*;

const MODES: [(hipStreamCaptureMode, Mode); 3] = [
    (hipStreamCaptureMode::hipStreamCaptureModeGlobal, Mode::Global),
    (hipStreamCaptureMode::hipStreamCaptureModeThreadLocal, Mode::ThreadLocal),
    (hipStreamCaptureMode::hipStreamCaptureModeRelaxed, Mode::Relaxed),
];

fn mode_of(code: hipStreamCaptureMode) -> HipResult<Mode> {
    let found = MODES.iter().find(|(known, _)| *known == code);
    Ok(found.ok_or_else(|| invalid("the capture mode is unknown"))?.1)
}

/// Starts to record a stream's work as a graph, instead of running it.
#[hip_api(hipStreamBeginCapture, spt)]
fn begin(stream: StreamArg, mode: hipStreamCaptureMode) -> HipResult {
    Ok(capture::begin(&stream.get()?, mode_of(mode)?, None)?)
}

/// Starts to record a stream's work into a graph, after some of its nodes.
#[hip_api(hipStreamBeginCaptureToGraph)]
fn begin_to_graph(
    stream: StreamArg,
    graph: Handle<Graph>,
    after: In<RawHandle>,
    edge_data: In<hipGraphEdgeData>,
    count: usize,
    mode: hipStreamCaptureMode,
) -> HipResult {
    require(edge_data.is_null(), hipErrorNotSupported, "edges carry no data")?;
    let target = (graph.get()?, after.slice(count)?);
    Ok(capture::begin(&stream.get()?, mode_of(mode)?, Some(target))?)
}

/// Ends a capture and writes its graph, or null if the capture went wrong.
#[hip_api(hipStreamEndCapture, spt)]
fn end(stream: StreamArg, graph: Out<RawHandle>) -> HipResult {
    let graph = graph.required()?;
    let outcome = capture::end(&*stream.get()?).map_err(Failure::from);
    match &outcome {
        Ok(recorded) => graph.write(recorded.handle()),
        Err(failure) if failure.status() == hipErrorStreamCaptureInvalidated => graph.write(0),
        Err(_) => {}
    }
    outcome.map(drop)
}

/// Says whether a stream is capturing.
#[hip_api(hipStreamIsCapturing, spt)]
fn is_capturing(stream: StreamArg, status: Out<hipStreamCaptureStatus>) -> HipResult {
    report_status(stream, status).map(drop)
}

fn report_status(stream: StreamArg, code: Out<hipStreamCaptureStatus>) -> HipResult<Status> {
    let (code, status) = (code.required()?, capture::status(&*stream.get()?)?);
    code.write(match status {
        Status::None => hipStreamCaptureStatus::hipStreamCaptureStatusNone,
        Status::Invalidated => hipStreamCaptureStatus::hipStreamCaptureStatusInvalidated,
        Status::Active { .. } => hipStreamCaptureStatus::hipStreamCaptureStatusActive,
    });
    Ok(status)
}

/// Says whether a stream is capturing, and writes the capture's id.
#[hip_api(hipStreamGetCaptureInfo, spt)]
fn summary(stream: StreamArg, status: Out<hipStreamCaptureStatus>, id_out: Out<u64>) -> HipResult {
    if let Status::Active { id, .. } = report_status(stream, status)? {
        id_out.write_if_wanted(id);
    }
    Ok(())
}

/// Also writes the graph, and lends the list of nodes that the stream's next work will follow.
#[hip_api(hipStreamGetCaptureInfo_v2, spt)]
fn details(
    stream: StreamArg,
    status: Out<hipStreamCaptureStatus>,
    id_out: Out<u64>,
    graph_out: Out<RawHandle>,
    nodes: Out<*const RawHandle>,
    count: Out<usize>,
) -> HipResult {
    if let Status::Active { id, graph, dependencies } = report_status(stream, status)? {
        id_out.write_if_wanted(id);
        graph_out.write_if_wanted(graph);
        nodes.write_if_wanted(if dependencies.is_empty() {
            std::ptr::null()
        } else {
            dependencies.as_ptr()
        });
        count.write_if_wanted(dependencies.len());
    }
    Ok(())
}

/// Adds to the nodes that a capturing stream's next work will follow, or replaces them.
#[hip_api(hipStreamUpdateCaptureDependencies)]
fn update_dependencies(
    stream: StreamArg,
    nodes: In<RawHandle>,
    count: usize,
    flags: hipStreamUpdateCaptureDependenciesFlags,
) -> HipResult {
    let replace = flags == hipStreamUpdateCaptureDependenciesFlags::hipStreamSetCaptureDependencies;
    require(
        replace
            || flags == hipStreamUpdateCaptureDependenciesFlags::hipStreamAddCaptureDependencies,
        hipErrorInvalidValue,
        "a flag is unknown",
    )?;
    // The list may be the one that the stream lent, which the update frees.
    let nodes = nodes.slice(count)?.to_vec();
    Ok(capture::update_dependencies(&*stream.get()?, &nodes, replace)?)
}

/// Swaps the calling thread's capture mode with the one given.
#[hip_api(hipThreadExchangeStreamCaptureMode)]
fn exchange_mode(mode: Out<hipStreamCaptureMode>) -> HipResult {
    let mode = mode.required()?;
    let previous = capture::exchange_mode(mode_of(mode.read())?);
    mode.write(MODES[previous as usize].0);
    Ok(())
}
