//! Cuts copies and fills into the shapes that the driver takes.

use std::ffi::c_void;
use std::ptr::null_mut;

use rosehip_runtime::device::DeviceResult;
use rosehip_runtime::operation::{Copy3D, Extent, Fill, Region, Residence};

use crate::driver::*;

const LARGEST_PITCH: usize = i32::MAX as usize;

pub fn copies(
    copy: &Copy3D,
    mut each: impl FnMut(&CUDA_MEMCPY3D) -> DeviceResult<()>,
) -> DeviceResult<()> {
    let sides = [copy.source, copy.destination];
    pieces(sides, copy.extent, true, |[source, destination], extent| {
        let pitch = |side: Region| if extent.is_linear() { 0 } else { side.pitch };
        let rows = |side: Region| if extent.depth == 1 { 0 } else { side.slice_pitch / side.pitch };
        each(&CUDA_MEMCPY3D {
            srcXInBytes: 0,
            srcY: 0,
            srcZ: 0,
            srcLOD: 0,
            srcMemoryType: memory_type(source.residence),
            srcHost: source.address as *const c_void,
            srcDevice: source.address as u64,
            srcArray: null_mut(),
            reserved0: null_mut(),
            srcPitch: pitch(source),
            srcHeight: rows(source),
            dstXInBytes: 0,
            dstY: 0,
            dstZ: 0,
            dstLOD: 0,
            dstMemoryType: memory_type(destination.residence),
            dstHost: destination.address as *mut c_void,
            dstDevice: destination.address as u64,
            dstArray: null_mut(),
            reserved1: null_mut(),
            dstPitch: pitch(destination),
            dstHeight: rows(destination),
            WidthInBytes: extent.width,
            Height: extent.height,
            Depth: extent.depth,
        })
    })
}

fn memory_type(residence: Residence) -> CUmemorytype {
    match residence {
        Residence::Device => CUmemorytype::CU_MEMORYTYPE_DEVICE,
        Residence::Managed => CUmemorytype::CU_MEMORYTYPE_UNIFIED,
        Residence::Pinned | Residence::Pageable => CUmemorytype::CU_MEMORYTYPE_HOST,
    }
}

pub fn fills(
    fill: &Fill,
    mut each: impl FnMut(&CUDA_MEMSET_NODE_PARAMS) -> DeviceResult<()>,
) -> DeviceResult<()> {
    let element = usize::from(fill.element_bytes);
    pieces([fill.destination], fill.extent, false, |[Region { address, pitch, .. }], extent| {
        let mut set = |address: usize, pitch, value, element: usize, width, height| {
            let (dst, size) = (address as u64, element as u32);
            let value = value & (u32::MAX >> (32 - 8 * size));
            each(&CUDA_MEMSET_NODE_PARAMS { dst, pitch, value, elementSize: size, width, height })
        };
        let pitch = if extent.height == 1 { extent.width } else { pitch };
        let count = extent.width / element;
        if (address | pitch).is_multiple_of(element) {
            return set(address, pitch, fill.value, element, count, extent.height);
        }
        // The driver refuses misaligned elements: each of their bytes becomes a column.
        for row in (0..extent.height).map(|row| address + row * pitch) {
            for byte in 0..element {
                set(row + byte, element, fill.value >> (8 * byte), 1, 1, count)?;
            }
        }
        Ok(())
    })
}

/// Merges contiguous rows and slices, then splits what one command cannot describe.
#[inline]
fn pieces<const N: usize>(
    mut sides: [Region; N],
    mut extent: Extent,
    allows_slices: bool,
    mut each: impl FnMut([Region; N], Extent) -> DeviceResult<()>,
) -> DeviceResult<()> {
    if extent.is_linear() {
        return each(sides, extent);
    }
    if extent.height == 1 {
        sides.iter_mut().for_each(|side| side.pitch = side.slice_pitch);
        extent = Extent { height: extent.depth, depth: 1, ..extent };
    } else if sides.iter().all(|side| side.slice_pitch == side.pitch * extent.height) {
        extent = Extent { height: extent.height * extent.depth, depth: 1, ..extent };
    }
    if extent.depth == 1 && sides.iter().all(|side| side.pitch == extent.width) {
        return each(sides, Extent::linear(extent.width * extent.height));
    }
    let has_rows = sides.iter().all(|side| (extent.width..=LARGEST_PITCH).contains(&side.pitch));
    let is_whole_rows = |side: &Region| {
        side.slice_pitch.is_multiple_of(side.pitch)
            && side.slice_pitch >= side.pitch * extent.height
    };
    let has_slices = has_rows && allows_slices && sides.iter().all(is_whole_rows);
    let piece = Extent {
        height: if has_rows { extent.height } else { 1 },
        depth: if has_slices { extent.depth } else { 1 },
        ..extent
    };
    for slice in 0..extent.depth / piece.depth {
        for row in 0..extent.height / piece.height {
            let start = |side: Region| side.address + slice * side.slice_pitch + row * side.pitch;
            each(sides.map(|side| Region { address: start(side), ..side }), piece)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn region(address: usize, pitch: usize, slice_pitch: usize) -> Region {
        Region { address, pitch, slice_pitch, residence: Residence::Device }
    }

    /// Carries out a fill as the driver would, refusing what it refuses.
    fn filled(fill: &Fill) -> Vec<u8> {
        let mut memory = vec![0; 256];
        fills(fill, |set| {
            let size = set.elementSize as usize;
            assert!((set.dst as usize | set.pitch).is_multiple_of(size));
            for (row, column) in (0..set.height * set.width).map(|i| (i / set.width, i % set.width))
            {
                let at = set.dst as usize + row * set.pitch + column * size;
                memory[at..at + size].copy_from_slice(&set.value.to_le_bytes()[..size]);
            }
            Ok(())
        })
        .unwrap();
        memory
    }

    #[test]
    fn fills_cover_their_bytes_at_any_alignment_and_pitch() {
        for (address, pitch, slice_pitch) in [(0, 8, 24), (4, 12, 40), (1, 8, 24), (0, 10, 33)] {
            for (height, depth) in [(1, 1), (3, 1), (1, 3), (3, 2)] {
                let mut expected = vec![0; 256];
                for (slice, row) in (0..depth * height).map(|i| (i / height, i % height)) {
                    let at = address + slice * slice_pitch + row * pitch;
                    expected[at..at + 8].copy_from_slice(&[1, 2, 3, 4, 1, 2, 3, 4]);
                }
                let fill = Fill {
                    destination: region(address, pitch, slice_pitch),
                    extent: Extent { width: 8, height, depth },
                    value: 0x0403_0201,
                    element_bytes: 4,
                    retained: None,
                };
                assert_eq!(filled(&fill), expected, "{:?} {:?}", fill.destination, fill.extent);
            }
        }
    }

    fn shapes(side: Region) -> Vec<(usize, Extent)> {
        let mut shapes = Vec::new();
        let extent = Extent { width: 8, height: 2, depth: 2 };
        pieces([side], extent, true, |[side], extent| {
            shapes.push((side.address, extent));
            Ok(())
        })
        .unwrap();
        shapes
    }

    #[test]
    fn a_contiguous_box_is_one_linear_copy() {
        assert_eq!(shapes(region(0, 8, 16)), [(0, Extent::linear(32))]);
    }

    #[test]
    fn slices_that_are_not_whole_rows_apart_are_copied_singly() {
        let slice = Extent { width: 8, height: 2, depth: 1 };
        assert_eq!(shapes(region(0, 16, 40)), [(0, slice), (40, slice)]);
    }
}
