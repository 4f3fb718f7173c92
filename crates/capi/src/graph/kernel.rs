//! Kernel nodes.

use std::cell::Cell;

use rosehip_runtime::graph::AccessWindow;
use rosehip_runtime::module::Function;
use rosehip_runtime::operation::Launch;
use rosehip_runtime::stream::PRIORITIES;

use super::*;
use crate::launch::{pack_arguments, shape};

pub fn work(parameters: In<hipKernelNodeParams>) -> HipResult<Work> {
    let given = parameters.required()?;
    require(!given.func.is_null(), hipErrorInvalidValue, "the kernel is null")?;
    let function = Function::find(given.func as usize)?;
    // SAFETY: the program gave both lists to this call.
    let (list, extra) = unsafe { (In::new(given.kernelParams), In::new(given.extra)) };
    let arguments = pack_arguments(&function, list, extra)?;
    let shape = shape(given.gridDim, given.blockDim, given.sharedMemBytes as usize);
    Ok(Operation::Kernel(function.prepare(Context::current()?, shape, arguments, false)?).into())
}

node_calls! {
    work(parameters: In<hipKernelNodeParams>);
    /// Adds a node that launches a kernel, named by its host function or its `hipFunction_t`.
    add = hipGraphAddKernelNode;
    /// Changes a kernel node.
    set = hipGraphKernelNodeSetParams;
    /// Changes an executable's kernel node.
    update = hipGraphExecKernelNodeSetParams;
}

/// A copy of a launch's arguments that the program may write to, and the address of each.
/// Programs edit a captured launch in place and then set it again.
struct LentArguments {
    _storage: Box<[Cell<u128>]>,
    addresses: Box<[Cell<*mut c_void>]>,
}

impl LentArguments {
    fn of(launch: &Launch) -> Self {
        let storage: Box<[Cell<u128>]> =
            launch.arguments.chunks().iter().map(|&chunk| chunk.into()).collect();
        let start = storage.as_ptr().cast::<c_void>().cast_mut();
        let parameters = launch.kernel.source.signature().parameters.iter();
        let addresses = parameters.map(|one| start.wrapping_byte_add(one.offset as usize).into());
        Self { addresses: addresses.collect(), _storage: storage }
    }
}

/// Writes a kernel node's parameters. The arguments belong to the node, until it next changes.
#[hip_api(hipGraphKernelNodeGetParams)]
fn parameters(node: Handle<Node>, parameters: Out<hipKernelNodeParams>) -> HipResult {
    read_node(node, NodeKind::Kernel, parameters, |work| {
        let launch = work.launch()?;
        let Kept(lent) = work.description_or(|| Kept(LentArguments::of(launch)))?;
        let sides = |[x, y, z]: [u32; 3]| dim3 { x, y, z };
        Some(hipKernelNodeParams {
            func: launch.kernel.identity as *mut c_void,
            gridDim: sides(launch.shape.grid),
            blockDim: sides(launch.shape.block),
            sharedMemBytes: launch.shape.dynamic_shared_bytes,
            kernelParams: lent
                .addresses
                .first()
                .map_or(std::ptr::null_mut(), |_| lent.addresses.as_ptr().cast_mut().cast()),
            extra: std::ptr::null_mut(),
        })
    })
}

fn unknown_attribute(id: hipLaunchAttributeID) -> Failure {
    invalid(format!("a kernel node has no attribute {}", id.0))
}

/// Sets a kernel node's access window or priority, which are hints, or makes it cooperative.
#[hip_api(hipGraphKernelNodeSetAttribute)]
fn set_attribute(node: Handle<Node>, id: hipLaunchAttributeID, value: Out<c_int>) -> HipResult {
    let (node, number) = (node.get()?, value.required()?.read());
    let mut attributes = node.attributes()?;
    match id {
        hipLaunchAttributeID::hipLaunchAttributeCooperative => attributes.cooperative = number,
        hipLaunchAttributeID::hipLaunchAttributePriority => {
            require(
                PRIORITIES.contains(&number),
                hipErrorInvalidValue,
                "the priority is out of range",
            )?;
            attributes.priority = number;
        }
        hipLaunchAttributeID::hipLaunchAttributeAccessPolicyWindow => {
            attributes.window = access_window(&value.cast().required()?.read())?;
        }
        _ => return Err(unknown_attribute(id)),
    }
    Ok(node.set_attributes(attributes)?)
}

fn access_window(given: &hipAccessPolicyWindow) -> HipResult<AccessWindow> {
    require(
        (0.0..=1.0).contains(&given.hitRatio),
        hipErrorInvalidValue,
        "the hit ratio is no fraction",
    )?;
    require(
        given.missProp != hipAccessProperty::hipAccessPropertyPersisting,
        hipErrorInvalidValue,
        "misses cannot persist",
    )?;
    // As on AMD hardware, accessPolicyMaxWindowSize is zero.
    require(
        given.num_bytes == 0,
        hipErrorInvalidValue,
        "the window is larger than the device allows",
    )?;
    Ok(AccessWindow {
        base: given.base_ptr as usize,
        hit_ratio: given.hitRatio,
        hit_policy: given.hitProp.0,
        miss_policy: given.missProp.0,
    })
}

/// Writes one of a kernel node's attributes.
#[hip_api(hipGraphKernelNodeGetAttribute)]
fn attribute(node: Handle<Node>, id: hipLaunchAttributeID, value: Out<c_int>) -> HipResult {
    let attributes = node.get()?.attributes()?;
    match id {
        hipLaunchAttributeID::hipLaunchAttributeCooperative => {
            value.required()?.write(attributes.cooperative)
        }
        hipLaunchAttributeID::hipLaunchAttributePriority => {
            value.required()?.write(attributes.priority)
        }
        hipLaunchAttributeID::hipLaunchAttributeAccessPolicyWindow => {
            value.cast().required()?.write(hipAccessPolicyWindow {
                base_ptr: attributes.window.base as *mut c_void,
                num_bytes: 0,
                hitRatio: attributes.window.hit_ratio,
                hitProp: hipAccessProperty(attributes.window.hit_policy),
                missProp: hipAccessProperty(attributes.window.miss_policy),
            })
        }
        _ => return Err(unknown_attribute(id)),
    }
    Ok(())
}

/// Gives one kernel node all the attributes of another.
#[hip_api(hipGraphKernelNodeCopyAttributes)]
fn copy_attributes(source: Handle<Node>, destination: Handle<Node>) -> HipResult {
    Ok(destination.get()?.set_attributes(source.get()?.attributes()?)?)
}
