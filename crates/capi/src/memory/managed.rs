//! Managed memory, and hints about it.

use rosehip_runtime::Address;
use rosehip_runtime::device::{Advice, Location, MemoryKind};
use rosehip_runtime::memory::advice::Pages;
use rosehip_runtime::operation::Residence;

use super::allocate::allocate;
use crate::prelude::*;

const HOST_ID: c_int = -1;
pub(super) const NO_ID: c_int = -2;

/// Allocates memory that the host and every device can use.
#[hip_api(hipMallocManaged)]
fn allocate_managed(pointer: Out<Address>, size: usize, flags: c_uint) -> HipResult {
    let is_known = flags == hipMemAttachGlobal || flags == hipMemAttachHost;
    require(is_known, hipErrorInvalidValue, "the flag is unknown")?;
    require(size != 0, hipErrorInvalidValue, "the size is zero")?;
    allocate(pointer, MemoryKind::Managed, size, 0)
}

fn location_of_id(device: c_int) -> hipMemLocation {
    let type_ = match device {
        HOST_ID => hipMemLocationType::hipMemLocationTypeHost,
        _ => hipMemLocationType::hipMemLocationTypeDevice,
    };
    hipMemLocation { type_, id: device }
}

fn resolve(location: hipMemLocation) -> HipResult<Location> {
    match location.type_ {
        hipMemLocationType::hipMemLocationTypeDevice => {
            Ok(Location::Device(Context::get(location.id)?.ordinal()))
        }
        hipMemLocationType::hipMemLocationTypeHost
        | hipMemLocationType::hipMemLocationTypeHostNuma
        | hipMemLocationType::hipMemLocationTypeHostNumaCurrent => Ok(Location::Host),
        _ => Err(invalid("the type of location is unknown")),
    }
}

fn id_of(location: Option<Location>) -> c_int {
    match location {
        Some(Location::Device(ordinal)) => ordinal as c_int,
        Some(Location::Host) => HOST_ID,
        None => NO_ID,
    }
}

/// Queues a move of managed memory to a device or to the host.
#[hip_api(hipMemPrefetchAsync)]
fn prefetch(address: Address, size: usize, device: c_int, stream: StreamArg) -> HipResult {
    prefetch_to(address, size, location_of_id(device), 0, stream)
}

/// Queues a move of managed memory to a location.
#[hip_api(hipMemPrefetchAsync_v2)]
fn prefetch_to(
    address: Address,
    size: usize,
    location: hipMemLocation,
    flags: c_uint,
    stream: StreamArg,
) -> HipResult {
    require(flags == 0, hipErrorInvalidValue, "the flags are not zero")?;
    Ok(Pages::new(address, size)?.prefetch(&stream.get()?, resolve(location)?)?)
}

/// Says how a device or the host will use managed memory.
#[hip_api(hipMemAdvise)]
fn advise(address: Address, size: usize, advice: hipMemoryAdvise, device: c_int) -> HipResult {
    advise_for(address, size, advice, location_of_id(device))
}

/// Says how a location will use managed memory.
#[hip_api(hipMemAdvise_v2)]
fn advise_for(
    address: Address,
    size: usize,
    advice: hipMemoryAdvise,
    location: hipMemLocation,
) -> HipResult {
    type Named = hipMemoryAdvise;
    let advice = match advice {
        Named::hipMemAdviseSetReadMostly => Advice::ReadMostly(true),
        Named::hipMemAdviseUnsetReadMostly => Advice::ReadMostly(false),
        other => match (other, resolve(location)?) {
            (Named::hipMemAdviseSetPreferredLocation, at) => Advice::PreferredLocation(Some(at)),
            (Named::hipMemAdviseUnsetPreferredLocation, _) => Advice::PreferredLocation(None),
            (Named::hipMemAdviseSetAccessedBy, by) => Advice::AccessedBy(by, true),
            (Named::hipMemAdviseUnsetAccessedBy, by) => Advice::AccessedBy(by, false),
            (Named::hipMemAdviseSetCoarseGrain, _) => Advice::CoarseGrain(true),
            (Named::hipMemAdviseUnsetCoarseGrain, _) => Advice::CoarseGrain(false),
            _ => return Err(invalid("the advice is unknown")),
        },
    };
    Ok(Pages::new(address, size)?.advise(Context::current()?, advice)?)
}

fn coherence(pages: &Pages) -> HipResult<hipMemRangeCoherencyMode> {
    let flags = pages.owner().map_or(0, |owner| owner.flags());
    let coarse_grain = match pages.residence() {
        Residence::Device => {
            Some(flags != hipDeviceMallocFinegrained && flags != hipDeviceMallocUncached)
        }
        Residence::Pinned if pages.owner().is_some_and(|owner| owner.is_registered()) => {
            Some(flags & hipExtHostRegisterCoarseGrained != 0)
        }
        Residence::Pinned => Some(flags & hipHostMallocNonCoherent != 0),
        Residence::Managed | Residence::Pageable => {
            pages.summary(Context::current()?)?.coarse_grain
        }
    };
    Ok(match coarse_grain {
        Some(true) => hipMemRangeCoherencyMode::hipMemRangeCoherencyModeCoarseGrain,
        Some(false) => hipMemRangeCoherencyMode::hipMemRangeCoherencyModeFineGrain,
        None => hipMemRangeCoherencyMode::hipMemRangeCoherencyModeIndeterminate,
    })
}

/// The values of an attribute, for a result of `bytes` that is then padded with [`NO_ID`].
fn values(pages: &Pages, attribute: hipMemRangeAttribute, bytes: usize) -> HipResult<Vec<c_int>> {
    type Named = hipMemRangeAttribute;
    let is_list = attribute == Named::hipMemRangeAttributeAccessedBy;
    let fits = bytes == 4 || is_list && bytes != 0 && bytes.is_multiple_of(4);
    require(fits, hipErrorInvalidValue, "the result has the wrong size")?;
    if attribute == Named::hipMemRangeAttributeCoherencyMode {
        return Ok(vec![coherence(pages)?.0 as c_int]);
    }
    let summary = pages.summary(Context::current()?)?;
    Ok(match attribute {
        Named::hipMemRangeAttributeReadMostly => vec![summary.read_mostly.into()],
        Named::hipMemRangeAttributePreferredLocation => vec![id_of(summary.preferred)],
        Named::hipMemRangeAttributeLastPrefetchLocation => vec![id_of(summary.prefetched)],
        _ if is_list => summary.accessed_by.into_iter().map(Some).map(id_of).collect(),
        _ => return Err(invalid("the attribute is unknown")),
    })
}

fn write_attributes(
    results: &[Out<c_int>],
    sizes: &[usize],
    attributes: &[hipMemRangeAttribute],
    pages: &Pages,
) -> HipResult {
    let answers = (0..results.len()).map(|at| {
        Ok((results[at].required()?, sizes[at], values(pages, attributes[at], sizes[at])?))
    });
    for (result, bytes, values) in answers.collect::<HipResult<Vec<_>>>()? {
        result.write_up_to(bytes / 4, values.into_iter().chain(std::iter::repeat(NO_ID)));
    }
    Ok(())
}

/// Writes something that is true of every page of a range of managed memory.
#[hip_api(hipMemRangeGetAttribute)]
fn range_attribute(
    result: Out<c_int>,
    result_size: usize,
    attribute: hipMemRangeAttribute,
    address: Address,
    size: usize,
) -> HipResult {
    write_attributes(&[result], &[result_size], &[attribute], &Pages::new(address, size)?)
}

/// Writes several things that are true of every page of a range of managed memory.
#[hip_api(hipMemRangeGetAttributes)]
fn range_attributes(
    results: In<Out<c_int>>,
    sizes: In<usize>,
    attributes: In<hipMemRangeAttribute>,
    count: usize,
    address: Address,
    size: usize,
) -> HipResult {
    require(count != 0, hipErrorInvalidValue, "no attribute is asked for")?;
    let pages = Pages::new(address, size)?;
    write_attributes(results.slice(count)?, sizes.slice(count)?, attributes.slice(count)?, &pages)
}

/// Checks a request to attach managed memory to a stream, which can reach all of it anyway.
#[hip_api(hipStreamAttachMemAsync)]
fn attach(stream: StreamArg, address: Address, size: usize, flags: c_uint) -> HipResult {
    let (context, pages) = (stream.get()?.context(), Pages::new(address, size.max(1))?);
    let is_single = flags == hipMemAttachSingle && stream != StreamArg::NULL;
    let is_known = is_single || flags == hipMemAttachGlobal || flags == hipMemAttachHost;
    require(is_known, hipErrorInvalidValue, "the flag is unknown, or needs a stream")?;
    let is_whole = pages.owner().map_or(size != 0, |owner| size == 0 || size == owner.size());
    require(is_whole, hipErrorInvalidValue, "the size is not that of the allocation")?;
    if pages.owner().is_none() {
        pages.check_managed(context)?;
    }
    Ok(())
}
