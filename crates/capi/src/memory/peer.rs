//! One device's access to the memory of another.

use crate::context::CtxArg;
use crate::prelude::*;

/// The HSA's number for PCI Express, the link that promises least.
const PCI_EXPRESS: u32 = 2;

/// Writes whether a device can use the memory of another.
#[hip_api(hipDeviceCanAccessPeer)]
fn can_access(answer: Out<c_int>, device: c_int, peer: c_int) -> HipResult {
    answer.required()?.write(Context::get(device)?.can_access_peer(Context::get(peer)?).into());
    Ok(())
}

fn enable(peer: &Context, flags: c_uint) -> HipResult {
    require(flags == 0, hipErrorInvalidValue, "the flags are not zero")?;
    Ok(Context::current()?.set_peer_access(peer, true)?)
}

/// Lets the current device use the memory of another.
#[hip_api(hipDeviceEnablePeerAccess)]
fn enable_device(peer: c_int, flags: c_uint) -> HipResult {
    enable(Context::get(peer)?, flags)
}

/// Ends the current device's use of the memory of another.
#[hip_api(hipDeviceDisablePeerAccess)]
fn disable_device(peer: c_int) -> HipResult {
    Ok(Context::current()?.set_peer_access(Context::get(peer)?, false)?)
}

/// Lets the current device use the memory of a context's device.
#[hip_api(hipCtxEnablePeerAccess)]
fn enable_context(peer: CtxArg, flags: c_uint) -> HipResult {
    enable(peer.get()?, flags)
}

/// Ends the current device's use of the memory of a context's device.
#[hip_api(hipCtxDisablePeerAccess)]
fn disable_context(peer: CtxArg) -> HipResult {
    Ok(Context::current()?.set_peer_access(peer.get()?, false)?)
}

/// Writes a property of the link between two devices.
#[hip_api(hipDeviceGetP2PAttribute)]
fn link_attribute(
    value: Out<c_int>,
    attribute: hipDeviceP2PAttr,
    device: c_int,
    peer: c_int,
) -> HipResult {
    let value = value.required()?;
    let (device, peer) = (Context::get(device)?, Context::get(peer)?);
    require(device != peer, hipErrorInvalidDevice, "a device is not its own peer")?;
    let is_linked = device.can_access_peer(peer);
    value.write(match attribute {
        // All links are alike, so all have the first rank.
        hipDeviceP2PAttr::hipDevP2PAttrPerformanceRank => 0,
        hipDeviceP2PAttr::hipDevP2PAttrAccessSupported
        | hipDeviceP2PAttr::hipDevP2PAttrHipArrayAccessSupported => is_linked.into(),
        hipDeviceP2PAttr::hipDevP2PAttrNativeAtomicSupported => {
            (is_linked && device.properties().host_atomics).into()
        }
        _ => return Err(invalid("the attribute is unknown")),
    });
    Ok(())
}

/// Writes the kind of link between two devices, and its hops: one between peers, else two.
#[hip_api(hipExtGetLinkTypeAndHopCount)]
fn link(device: c_int, peer: c_int, kind: Out<u32>, hops: Out<u32>) -> HipResult {
    let (kind, hops) = (kind.required()?, hops.required()?);
    let are_two = device != peer && device >= 0 && peer >= 0;
    require(are_two, hipErrorInvalidValue, "a link joins two different devices")?;
    hops.write(if Context::get(device)?.can_access_peer(Context::get(peer)?) { 1 } else { 2 });
    kind.write(PCI_EXPRESS);
    Ok(())
}
