//! Allocation and free nodes, and the memory that graphs hold.

use rosehip_runtime::memory::{GraphAllocation, graph_memory};

use super::*;

fn device_at(location: hipMemLocation) -> HipResult<&'static Context> {
    require(
        location.type_ == hipMemLocationType::hipMemLocationTypeDevice,
        hipErrorInvalidValue,
        "the location is no device",
    )?;
    Context::get(location.id).map_err(invalid)
}

pub fn allocation(given: &hipMemAllocNodeParams) -> HipResult<Work> {
    let pool = given.poolProps;
    require(given.bytesize > 0, hipErrorInvalidValue, "the size is zero")?;
    require(
        pool.allocType == hipMemAllocationType::hipMemAllocationTypePinned,
        hipErrorInvalidValue,
        "the type is not pinned",
    )?;
    // SAFETY: the program gave this array to this call.
    let access = unsafe { In::new(given.accessDescs) };
    // Programs leave the count unset when they give no array.
    let access = access.slice(if access.is_null() { 0 } else { given.accessDescCount })?;
    crate::memory::access_list(access).map_err(invalid)?;
    let memory = GraphAllocation::reserve(device_at(pool.location)?, given.bytesize)?;
    Ok(Work::new(Body::Allocate(memory)).described(Kept(*given)))
}

pub fn allocated_address(work: &Work) -> Option<*mut c_void> {
    let Body::Allocate(memory) = work.body() else { return None };
    Some(memory.address() as *mut c_void)
}

/// Adds a node that allocates memory, and writes the address that it will always have.
#[hip_api(hipGraphAddMemAllocNode)]
fn add_allocation(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: In<RawHandle>,
    count: usize,
    parameters: Out<hipMemAllocNodeParams>,
) -> HipResult {
    let place = parameters.required()?;
    let mut parameters = place.read();
    add_node(node, graph, after.slice(count)?, || {
        let work = allocation(&parameters)?;
        parameters.dptr = allocated_address(&work).unwrap_or_default();
        Ok(work)
    })?;
    place.write(parameters);
    Ok(())
}

/// Writes an allocation node's parameters. The array of access rights is the program's own.
#[hip_api(hipGraphMemAllocNodeGetParams)]
fn allocation_parameters(node: Handle<Node>, parameters: Out<hipMemAllocNodeParams>) -> HipResult {
    read_node(node, NodeKind::Allocate, parameters, |work| {
        let Body::Allocate(memory) = work.body() else { return None };
        let given = kept(work).copied().unwrap_or_else(|| {
            let mut captured =
                hipMemAllocNodeParams { bytesize: memory.size(), ..Default::default() };
            captured.poolProps.allocType = hipMemAllocationType::hipMemAllocationTypePinned;
            captured.poolProps.location.type_ = hipMemLocationType::hipMemLocationTypeDevice;
            captured.poolProps.location.id = memory.allocation().context().ordinal() as c_int;
            captured
        });
        Some(hipMemAllocNodeParams { dptr: memory.address() as *mut c_void, ..given })
    })
}

/// Adds a node that frees what an allocation node of any graph gave.
#[hip_api(hipGraphAddMemFreeNode, hipDrvGraphAddMemFreeNode)]
fn add_free(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: In<RawHandle>,
    count: usize,
    address: usize,
) -> HipResult {
    add_node(node, graph, after.slice(count)?, || Ok(Work::free(address)?))
}

/// Writes the address that a node frees.
#[hip_api(hipGraphMemFreeNodeGetParams)]
fn freed_address(node: Handle<Node>, address: Out<usize>) -> HipResult {
    read_node(node, NodeKind::Free, address, |work| match work.body() {
        Body::Free(memory) => Some(memory.address()),
        _ => None,
    })
}

/// Writes how many bytes a device's graphs use or reserve, or the most that they have.
#[hip_api(hipDeviceGetGraphMemAttribute)]
fn attribute(device: c_int, attribute: hipGraphMemAttributeType, bytes: Out<usize>) -> HipResult {
    let usage = graph_memory::usage(Context::get(device)?);
    bytes.required()?.write(match attribute {
        hipGraphMemAttributeType::hipGraphMemAttrUsedMemCurrent => usage.used.current,
        hipGraphMemAttributeType::hipGraphMemAttrUsedMemHigh => usage.used.high,
        hipGraphMemAttributeType::hipGraphMemAttrReservedMemCurrent => usage.reserved.current,
        hipGraphMemAttributeType::hipGraphMemAttrReservedMemHigh => usage.reserved.high,
        _ => return Err(invalid("there is no such attribute")),
    });
    Ok(())
}

/// Resets one of the high-water marks of a device's graphs to zero.
#[hip_api(hipDeviceSetGraphMemAttribute)]
fn reset_mark(device: c_int, attribute: hipGraphMemAttributeType, bytes: In<u64>) -> HipResult {
    let context = Context::get(device)?;
    let reset = match attribute {
        hipGraphMemAttributeType::hipGraphMemAttrUsedMemHigh => graph_memory::reset_used_high,
        hipGraphMemAttributeType::hipGraphMemAttrReservedMemHigh => {
            graph_memory::reset_reserved_high
        }
        _ => return Err(invalid("only a high-water mark can be set")),
    };
    require(*bytes.required()? == 0, hipErrorInvalidValue, "a mark can only be set to zero")?;
    reset(context);
    Ok(())
}

/// Gives back the memory that a device's graphs have freed.
#[hip_api(hipDeviceGraphMemTrim)]
fn trim(device: c_int) -> HipResult {
    Ok(graph_memory::trim(Context::get(device)?)?)
}
