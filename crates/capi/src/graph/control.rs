//! Nodes that order work: host functions, child graphs, events and words of memory.

use rosehip_runtime::Event;

use super::*;

pub fn host(parameters: In<hipHostNodeParams>) -> HipResult<Work> {
    let &parameters = parameters.required()?;
    let operation = crate::stream::host_call(parameters.fn_, parameters.userData)?;
    Ok(Work::from(operation).described(Kept(parameters)))
}

node_calls! {
    host(parameters: In<hipHostNodeParams>);
    /// Adds a node that calls a host function.
    add = hipGraphAddHostNode;
    /// Changes a host node.
    set = hipGraphHostNodeSetParams;
    /// Changes an executable's host node.
    update = hipGraphExecHostNodeSetParams;
}

/// Writes a host node's function and argument.
#[hip_api(hipGraphHostNodeGetParams)]
fn host_parameters(node: Handle<Node>, parameters: Out<hipHostNodeParams>) -> HipResult {
    read_node(node, NodeKind::HostCall, parameters, |work| kept(work).copied())
}

pub fn child(graph: Handle<Graph>) -> HipResult<Work> {
    Ok(Work::new(Body::Child(graph.get()?)))
}

/// Adds a node that runs its own copy of another graph.
#[hip_api(hipGraphAddChildGraphNode)]
fn add_child(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: In<RawHandle>,
    count: usize,
    original: Handle<Graph>,
) -> HipResult {
    add_node(node, graph, after.slice(count)?, || child(original))
}

/// Writes the graph that a child graph node owns.
#[hip_api(hipGraphChildGraphNodeGetGraph)]
fn child_graph(node: Handle<Node>, graph: Out<RawHandle>) -> HipResult {
    read_node(node, NodeKind::Child, graph, |work| work.child().map(|child| child.handle()))
}

/// Gives an executable's child graph the parameters of another with the same nodes.
#[hip_api(hipGraphExecChildGraphNodeSetParams)]
fn update_child(exec: Handle<GraphExec>, node: Handle<Node>, graph: Handle<Graph>) -> HipResult {
    update_node(exec, node, child(graph))
}

fn event_work(event: Handle<Event>, operation: fn(Arc<Event>) -> Operation) -> HipResult<Work> {
    let event = event.get().map_err(|failure| failure.with_status(hipErrorInvalidValue))?;
    Ok(operation(event).into())
}

fn event_of(work: &Work) -> Option<RawHandle> {
    match work.operation()? {
        Operation::Record(event) | Operation::Wait(event) => Some(event.handle()),
        _ => None,
    }
}

pub fn record(event: Handle<Event>) -> HipResult<Work> {
    event_work(event, Operation::Record)
}

node_calls! {
    record(event: Handle<Event>);
    /// Adds a node that records an event.
    add = hipGraphAddEventRecordNode;
    /// Changes the event that a node records.
    set = hipGraphEventRecordNodeSetEvent;
    /// Changes the event that an executable's node records.
    update = hipGraphExecEventRecordNodeSetEvent;
}

/// Writes the event that a node records.
#[hip_api(hipGraphEventRecordNodeGetEvent)]
fn recorded_event(node: Handle<Node>, event: Out<RawHandle>) -> HipResult {
    read_node(node, NodeKind::Record, event, event_of)
}

pub fn wait(event: Handle<Event>) -> HipResult<Work> {
    event_work(event, Operation::Wait)
}

node_calls! {
    wait(event: Handle<Event>);
    /// Adds a node that waits for an event.
    add = hipGraphAddEventWaitNode;
    /// Changes the event that a node waits for.
    set = hipGraphEventWaitNodeSetEvent;
    /// Changes the event that an executable's node waits for.
    update = hipGraphExecEventWaitNodeSetEvent;
}

/// Writes the event that a node waits for.
#[hip_api(hipGraphEventWaitNodeGetEvent)]
fn awaited_event(node: Handle<Node>, event: Out<RawHandle>) -> HipResult {
    read_node(node, NodeKind::Wait, event, event_of)
}

struct Batch {
    context: hipCtx_t,
    operations: Vec<hipStreamBatchMemOpParams>,
}

pub fn batch_work(context: hipCtx_t, operations: &[hipStreamBatchMemOpParams]) -> HipResult<Work> {
    let body = Body::Batch(crate::stream::word_operations(operations)?);
    Ok(Work::new(body).described(Kept(Batch { context, operations: operations.to_vec() })))
}

fn batch(parameters: In<hipBatchMemOpNodeParams>) -> HipResult<Work> {
    let parameters = parameters.required()?;
    require(parameters.flags == 0, hipErrorInvalidValue, "a batch has no flags")?;
    // SAFETY: the program gave this array to this call.
    let operations = unsafe { In::new(parameters.paramArray) };
    batch_work(parameters.ctx, operations.slice(parameters.count as usize)?)
}

node_calls! {
    batch(parameters: In<hipBatchMemOpNodeParams>);
    /// Adds a node that waits for and writes words of memory, in order.
    add = hipGraphAddBatchMemOpNode;
    /// Changes a batch node.
    set = hipGraphBatchMemOpNodeSetParams;
    /// Changes an executable's batch node.
    update = hipGraphExecBatchMemOpNodeSetParams;
}

/// Describes a captured `hipStreamWaitValue` or `hipStreamWriteValue`.
fn captured_word(operation: &Operation) -> hipStreamBatchMemOpParams {
    let mut entry = hipStreamBatchMemOpParams::default();
    let (word, types, flags) = match operation {
        Operation::WaitValue(wait) => (
            wait.word,
            [
                hipStreamBatchMemOpType::hipStreamMemOpWaitValue32,
                hipStreamBatchMemOpType::hipStreamMemOpWaitValue64,
            ],
            wait.condition as c_uint,
        ),
        Operation::WriteValue(word) => (
            *word,
            [
                hipStreamBatchMemOpType::hipStreamMemOpWriteValue32,
                hipStreamBatchMemOpType::hipStreamMemOpWriteValue64,
            ],
            0,
        ),
        _ => return entry,
    };
    // Waits and writes have one layout.
    entry.waitValue.operation = types[usize::from(word.wide)];
    entry.waitValue.address = word.address as hipDeviceptr_t;
    entry.waitValue.__bindgen_anon_1.value64 = word.value;
    entry.waitValue.flags = flags;
    entry
}

/// Writes a batch node's parameters. The array belongs to the node.
#[hip_api(hipGraphBatchMemOpNodeGetParams)]
fn batch_parameters(node: Handle<Node>, parameters: Out<hipBatchMemOpNodeParams>) -> HipResult {
    read_node(node, NodeKind::Batch, parameters, |work| {
        let Body::Batch(operations) = work.body() else { return None };
        let Kept(batch) = work.description_or(|| {
            Kept(Batch {
                context: std::ptr::null_mut(),
                operations: operations.iter().map(captured_word).collect(),
            })
        })?;
        Some(hipBatchMemOpNodeParams {
            ctx: batch.context,
            count: batch.operations.len() as c_uint,
            paramArray: batch.operations.as_ptr().cast_mut(),
            flags: 0,
        })
    })
}
