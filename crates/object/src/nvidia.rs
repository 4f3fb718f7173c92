//! How the NVIDIA device loads and calls a kernel's PTX.
//!
//! The entry takes the kernel's parameters, then the address of the cooperative state if it uses
//! that. Everything else reaches it through [`LINKS_SYMBOL`].

use serde::{Deserialize, Serialize};

use crate::Kernel;

/// The kernel's name, as far as PTX allows it, for profilers to show.
pub fn entry_symbol(kernel: &Kernel) -> String {
    let name = kernel.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with("_Z") { name } else { format!("kernel_{name}") }
}

/// An array of addresses that the device fills in, if the PTX has it: the mailbox that `printf`
/// and `assert` write to, its locks, and then the module's variables.
pub const LINKS_SYMBOL: &str = "rosehip_links";
pub const MAILBOX_LINK: u32 = 0;
pub const LOCKS_LINK: u32 = 1;
pub const FIRST_VARIABLE_LINK: u32 = 2;

/// Present if the kernel waits for the host to read the mailbox.
pub const PRINTS_SYMBOL: &str = "rosehip_prints";

/// Present if the kernel may write to the mailbox at all.
pub const MAILBOX_SYMBOL: &str = "rosehip_uses_mailbox";

/// Text in the PTX of a kernel that shuffles. For blocks of whole warps, the device may replace it
/// by [`WARPS_ARE_WHOLE`], which lets the assembler drop the tests for absent lanes.
pub const WARPS_MAY_BE_PARTIAL: &str = "1; // warps may be partial";
pub const WARPS_ARE_WHOLE: &str = "0; // warps are whole";

/// The most static shared memory that PTX may declare.
const STATIC_SHARED_LIMIT: u32 = 48 << 10;

/// The start of dynamic shared memory that holds static variables too large to be declared.
pub fn reserved_shared_bytes(kernel: &Kernel) -> u32 {
    match kernel.static_shared_bytes {
        ..=STATIC_SHARED_LIMIT => 0,
        bytes => bytes.next_multiple_of(128),
    }
}

/// How a shape that only AMD's hardware takes is launched instead. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fold {
    /// A block too deep in z, which is launched as one row.
    pub block: Option<[u32; 3]>,
    /// The axis of the grid that changes places with x, the only one that may be long.
    pub long_axis: u8,
}

impl Fold {
    const DEEPEST_BLOCK: u32 = 64;
    const LONGEST_OTHER_AXIS: u32 = 65535;

    #[inline]
    pub fn of(grid: [u32; 3], block: [u32; 3]) -> Self {
        let is_long = |&axis: &u8| grid[usize::from(axis)] > Self::LONGEST_OTHER_AXIS;
        Self {
            block: (block[2] > Self::DEEPEST_BLOCK).then_some(block),
            long_axis: (1..3).find(is_long).unwrap_or(0),
        }
    }

    pub fn apply(self, grid: &mut [u32; 3], block: &mut [u32; 3]) {
        grid.swap(0, self.long_axis.into());
        if self.block.is_some() {
            *block = [block.iter().product(), 1, 1];
        }
    }
}
