//! Fill nodes.

use super::*;
use crate::context::CtxArg;
use crate::memory::{fill_from_params, params_of_fill};

pub fn work(parameters: In<hipMemsetParams>) -> HipResult<Work> {
    let given = parameters.required()?;
    Ok(Work::from(Operation::Fill(fill_from_params(given)?)).described(Kept(*given)))
}

node_calls! {
    work(parameters: In<hipMemsetParams>);
    /// Adds a node that fills rows of elements.
    add = hipGraphAddMemsetNode;
    /// Changes a fill node.
    set = hipGraphMemsetNodeSetParams;
    /// Changes an executable's fill node. One of several rows keeps its size.
    update = hipGraphExecMemsetNodeSetParams;
}

/// Writes a fill node's parameters.
#[hip_api(hipGraphMemsetNodeGetParams)]
fn parameters(node: Handle<Node>, parameters: Out<hipMemsetParams>) -> HipResult {
    read_node(node, NodeKind::Fill, parameters, |work| {
        let Operation::Fill(fill) = work.operation()? else { return None };
        Some(kept(work).copied().unwrap_or_else(|| params_of_fill(fill)))
    })
}

/// As `hipGraphAddMemsetNode`. The address decides the device, whatever the context.
#[hip_api(hipDrvGraphAddMemsetNode)]
fn add_driver(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: In<RawHandle>,
    count: usize,
    parameters: In<hipMemsetParams>,
    _context: CtxArg,
) -> HipResult {
    add_node(node, graph, after.slice(count)?, || work(parameters))
}

/// As `hipGraphExecMemsetNodeSetParams`.
#[hip_api(hipDrvGraphExecMemsetNodeSetParams)]
fn update_driver(
    exec: Handle<GraphExec>,
    node: Handle<Node>,
    parameters: In<hipMemsetParams>,
    _context: CtxArg,
) -> HipResult {
    update_node(exec, node, work(parameters))
}
