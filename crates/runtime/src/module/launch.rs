//! The rules of a kernel launch.

use std::sync::Arc;

use super::Function;
use crate::device::MemoryKind;
use crate::memory::Allocation;
use crate::operation::{Arguments, Cooperative, Launch, Shape};
use crate::stream::Role;
use crate::{Context, Operation, Result, Stream};

pub const MAX_BLOCK_THREADS: u32 = 1024;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LaunchError {
    #[error("a grid of {:?} blocks of {:?} threads is empty", .0.grid, .0.block)]
    Empty(Shape),
    #[error("a block of {0:?} has more than {MAX_BLOCK_THREADS} threads")]
    BlockTooLarge([u32; 3]),
    #[error("a grid of {:?} blocks of {:?} is 2^32 threads or more along an axis", .0.grid, .0.block)]
    GridTooLarge(Shape),
    #[error("a block needs {needed} bytes of shared memory, and the device has {limit}")]
    SharedTooLarge { needed: u64, limit: u32 },
    #[error("a block of {threads} threads exceeds the kernel's launch bounds of {bound}")]
    BeyondBounds { threads: u64, bound: u32 },
    #[error("a cooperative launch has {blocks} blocks, and only {resident} can run at once")]
    NotResident { blocks: u64, resident: u64 },
    #[error("a launch on several devices cannot use a null stream")]
    NullStream,
    #[error("a launch on several devices uses device {0} twice")]
    RepeatedDevice(usize),
}

impl Function {
    /// Validates a launch and compiles the kernel for it.
    #[inline]
    pub fn prepare(
        &self,
        context: &'static Context,
        shape: Shape,
        arguments: Arguments,
        cooperative: bool,
    ) -> Result<Launch> {
        self.check_shape(context, &shape)?;
        // Code for one block shape assumes that a thread's global index fits an `int`.
        let fits_int = (0..3).all(|axis| shape.grid[axis] * shape.block[axis] < 1 << 31);
        let kernel = self.load(context, fits_int.then_some(shape.block))?;
        let group = cooperative.then(|| Box::new(Cooperative::single_grid(&shape)));
        let launch = Launch { kernel, shape, arguments, cooperative: group };
        if cooperative {
            launch.check_resident()?;
        }
        Ok(launch)
    }

    #[inline]
    pub fn check_shape(&self, context: &Context, shape: &Shape) -> Result<(), LaunchError> {
        let (threads, signature) = (shape.block_threads(), self.signature());
        if threads == 0 || shape.grid.contains(&0) {
            return Err(LaunchError::Empty(*shape));
        }
        if threads > MAX_BLOCK_THREADS.into() {
            return Err(LaunchError::BlockTooLarge(shape.block));
        }
        if (0..3).any(|axis| shape.grid[axis].checked_mul(shape.block[axis]).is_none()) {
            return Err(LaunchError::GridTooLarge(*shape));
        }
        let needed =
            u64::from(shape.dynamic_shared_bytes) + u64::from(signature.static_shared_bytes);
        let limit = context.properties().shared_bytes_per_block;
        if needed > limit.into() {
            return Err(LaunchError::SharedTooLarge { needed, limit });
        }
        if threads > signature.max_block_threads.into() {
            return Err(LaunchError::BeyondBounds { threads, bound: signature.max_block_threads });
        }
        Ok(())
    }
}

impl Launch {
    /// Checks that all the blocks can run at once, as those of a cooperative launch must.
    pub fn check_resident(&self) -> Result<()> {
        let (context, shape) = (Context::get(self.kernel.device as i32)?, &self.shape);
        let threads = shape.block_threads() as u32;
        let each = self.kernel.code.resident_blocks(threads, shape.dynamic_shared_bytes)?;
        let resident = u64::from(each) * u64::from(context.properties().multiprocessors);
        if shape.blocks() > resident {
            return Err(LaunchError::NotResident { blocks: shape.blocks(), resident }.into());
        }
        Ok(())
    }
}

/// One device's part of a launch on several.
pub struct GridLaunch {
    pub stream: Arc<Stream>,
    pub launch: Launch,
}

/// Whether each stream waits for all the others before its grid, and after it.
#[derive(Clone, Copy)]
pub struct Joins {
    pub before: bool,
    pub after: bool,
}

/// Launches one grid on each of several devices. Cooperative grids form one multi-grid group.
pub fn launch_on_devices(mut grids: Vec<GridLaunch>, joins: Joins) -> Result<()> {
    let streams: Vec<_> = grids.iter().map(|grid| grid.stream.clone()).collect();
    for (rank, stream) in streams.iter().enumerate() {
        if stream.role() == Role::Null {
            return Err(LaunchError::NullStream.into());
        }
        if streams[..rank].iter().any(|earlier| earlier.context() == stream.context()) {
            return Err(LaunchError::RepeatedDevice(stream.context().ordinal()).into());
        }
        crate::capture::check_not_capturing(stream)?;
    }
    if grids.iter().any(|grid| grid.launch.cooperative.is_some()) {
        form_group(&mut grids)?;
    }
    let join = || {
        streams.iter().try_for_each(|stream| stream.join_implicitly())?;
        // Everything meets in the first stream, which all the others then follow.
        let Some((first, others)) = streams.split_first() else { return Ok(()) };
        others.iter().try_for_each(|other| first.follow(other))?;
        others.iter().try_for_each(|other| other.follow(first))
    };
    if joins.before {
        join()?;
    }
    for GridLaunch { stream, launch } in grids {
        stream.enqueue(Operation::Kernel(launch))?;
    }
    if joins.after {
        join()?;
    }
    streams.iter().try_for_each(|stream| stream.block_if_launches_do())
}

/// As on AMD hardware, the grids may differ in kernel and in shape.
fn form_group(grids: &mut [GridLaunch]) -> Result<()> {
    let context = grids[0].stream.context();
    let zeroes = [0; size_of::<[u32; 2]>()];
    let barrier = Allocation::new(context, MemoryKind::Pinned, zeroes.len())?;
    context.device().write(barrier.address(), &zeroes)?;
    let threads =
        |grid: &GridLaunch| grid.launch.shape.blocks() * grid.launch.shape.block_threads();
    let (grid_count, threads_in_all_grids) = (grids.len() as u32, grids.iter().map(threads).sum());
    let mut threads_in_earlier_grids = 0;
    for (grid, grid_rank) in grids.iter_mut().zip(0..) {
        grid.launch.cooperative = Some(Box::new(Cooperative {
            multi_grid_barrier: Some((barrier.address(), barrier.clone())),
            grid_rank,
            grid_count,
            threads_in_earlier_grids,
            threads_in_all_grids,
        }));
        threads_in_earlier_grids += threads(grid);
    }
    Ok(())
}
