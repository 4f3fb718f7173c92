//! Copy nodes.

use rosehip_runtime::Address;
use rosehip_runtime::operation::Copy3D;

use super::*;
use crate::context::CtxArg;
use crate::memory::{
    Direction, copy_from_driver, copy_from_parms, copy_from_symbol, copy_to_symbol, driver_of_copy,
    linear_copy, parms_of_copy,
};

fn of(copy: Option<Copy3D>, kind: Option<hipMemcpyKind>) -> Work {
    Work::copy(copy, kind.map(|kind| kind.0 as u8))
}

fn of_run(copy: Option<Copy3D>, kind: hipMemcpyKind) -> HipResult<Work> {
    let copy = copy.ok_or_else(|| invalid("the size is zero"))?;
    // A node is stricter than `hipMemcpy`, where one known pointer is enough.
    Direction::of(kind)?.check(&copy)?;
    Ok(of(Some(copy), Some(kind)))
}

fn copy_in(work: &Work) -> Option<&Copy3D> {
    let Operation::Copy(copy) = work.operation()? else { return None };
    Some(copy)
}

pub fn work(parameters: In<hipMemcpy3DParms>) -> HipResult<Work> {
    let given = parameters.required()?;
    Ok(of(copy_from_parms(given)?, Some(given.kind)).described(Kept(*given)))
}

node_calls! {
    work(parameters: In<hipMemcpy3DParms>);
    /// Adds a node that copies a box.
    add = hipGraphAddMemcpyNode;
    /// Makes a copy node copy a box.
    set = hipGraphMemcpyNodeSetParams;
    /// Makes an executable's copy node copy a box, in the same direction.
    update = hipGraphExecMemcpyNodeSetParams;
}

fn parameters_of(work: &Work) -> Option<hipMemcpy3DParms> {
    kept(work).copied().or_else(|| {
        let found = parms_of_copy(copy_in(work)?);
        let kind = work.direction().map_or(found.kind, |declared| hipMemcpyKind(declared.into()));
        Some(hipMemcpy3DParms { kind, ..found })
    })
}

/// Writes a copy node's parameters.
#[hip_api(hipGraphMemcpyNodeGetParams)]
fn parameters(node: Handle<Node>, parameters: Out<hipMemcpy3DParms>) -> HipResult {
    read_node(node, NodeKind::Copy, parameters, parameters_of)
}

/// Such as `HtoD`, with `A` for an array.
pub fn direction_name(work: &Work, copy: &Copy3D) -> String {
    let sides = kept(work).copied().unwrap_or_else(|| driver_of_copy(copy));
    let arrays = parameters_of(work).unwrap_or_default();
    let letter = |memory, array: hipArray_t| match memory {
        _ if memory == hipMemoryType::hipMemoryTypeArray || !array.is_null() => 'A',
        hipMemoryType::hipMemoryTypeHost => 'H',
        _ => 'D',
    };
    format!(
        "{}to{}",
        letter(sides.srcMemoryType, arrays.srcArray),
        letter(sides.dstMemoryType, arrays.dstArray)
    )
}

fn linear(to: Address, from: Address, bytes: usize, kind: hipMemcpyKind) -> HipResult<Work> {
    require(to != from, hipErrorInvalidValue, "the source is the destination")?;
    of_run(linear_copy(to, from, bytes, kind)?, kind)
}

node_calls! {
    linear(to: Address, from: Address, bytes: usize, kind: hipMemcpyKind);
    /// Adds a node that copies contiguous bytes.
    add = hipGraphAddMemcpyNode1D;
    /// Makes a copy node copy contiguous bytes.
    set = hipGraphMemcpyNodeSetParams1D;
    /// Makes an executable's copy node copy contiguous bytes, in the same direction.
    update = hipGraphExecMemcpyNodeSetParams1D;
}

fn to_symbol(
    symbol: Address,
    from: Address,
    bytes: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> HipResult<Work> {
    of_run(copy_to_symbol(symbol, from, bytes, offset, kind)?, kind)
}

node_calls! {
    to_symbol(symbol: Address, from: Address, bytes: usize, offset: usize, kind: hipMemcpyKind);
    /// Adds a node that copies to a device variable.
    add = hipGraphAddMemcpyNodeToSymbol;
    /// Makes a copy node copy to a device variable.
    set = hipGraphMemcpyNodeSetParamsToSymbol;
    /// Makes an executable's copy node copy to a device variable.
    update = hipGraphExecMemcpyNodeSetParamsToSymbol;
}

fn from_symbol(
    to: Address,
    symbol: Address,
    bytes: usize,
    offset: usize,
    kind: hipMemcpyKind,
) -> HipResult<Work> {
    of_run(copy_from_symbol(to, symbol, bytes, offset, kind)?, kind)
}

node_calls! {
    from_symbol(to: Address, symbol: Address, bytes: usize, offset: usize, kind: hipMemcpyKind);
    /// Adds a node that copies from a device variable.
    add = hipGraphAddMemcpyNodeFromSymbol;
    /// Makes a copy node copy from a device variable.
    set = hipGraphMemcpyNodeSetParamsFromSymbol;
    /// Makes an executable's copy node copy from a device variable.
    update = hipGraphExecMemcpyNodeSetParamsFromSymbol;
}

fn driver(parameters: In<HIP_MEMCPY3D>) -> HipResult<Work> {
    let given = parameters.required()?;
    Ok(of(copy_from_driver(given)?, None).described(Kept(*given)))
}

/// Adds a node that copies a box, described in the driver's style.
#[hip_api(hipDrvGraphAddMemcpyNode)]
fn add_driver(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: In<RawHandle>,
    count: usize,
    parameters: In<HIP_MEMCPY3D>,
    context: CtxArg,
) -> HipResult {
    context.get().map_err(invalid)?;
    add_node(node, graph, after.slice(count)?, || driver(parameters))
}

/// Changes a copy node, in the driver's style.
#[hip_api(hipDrvGraphMemcpyNodeSetParams)]
fn set_driver(node: Handle<Node>, parameters: In<HIP_MEMCPY3D>) -> HipResult {
    Ok(node.get()?.set_work(driver(parameters)?)?)
}

/// Changes an executable's copy node, in the driver's style.
#[hip_api(hipDrvGraphExecMemcpyNodeSetParams)]
fn update_driver(
    exec: Handle<GraphExec>,
    node: Handle<Node>,
    parameters: In<HIP_MEMCPY3D>,
    _context: CtxArg,
) -> HipResult {
    update_node(exec, node, driver(parameters))
}

/// Writes a copy node's parameters in the driver's style.
#[hip_api(hipDrvGraphMemcpyNodeGetParams)]
fn driver_parameters(node: Handle<Node>, parameters: Out<HIP_MEMCPY3D>) -> HipResult {
    read_node(node, NodeKind::Copy, parameters, |work| {
        kept(work).copied().or_else(|| copy_in(work).map(driver_of_copy))
    })
}
