//! What differs between devices. The runtime adds what HIP fixes for all of them.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties {
    /// For people: the processor's or the card's model.
    pub name: String,
    /// What kernels are compiled to, such as `x86-64-v4` or `sm_90`.
    pub target: String,
    pub uuid: [u8; 16],
    /// PCI domain, bus and device, which tell the devices of a process apart.
    pub pci: [u32; 3],
    /// Device memory is the host's own.
    pub integrated: bool,
    /// Kernels can use memory that was neither allocated by HIP nor registered.
    pub reaches_pageable_memory: bool,
    /// Atomics on host memory are atomic with the host's.
    pub host_atomics: bool,
    pub total_memory: usize,
    pub l2_cache_bytes: usize,
    pub memory_bus_bits: u32,
    pub multiprocessors: u32,
    pub threads_per_multiprocessor: u32,
    pub blocks_per_multiprocessor: u32,
    pub registers_per_block: u32,
    /// Static and dynamic together.
    pub shared_bytes_per_block: u32,
    pub shared_bytes_per_multiprocessor: u32,
    pub max_grid: [u32; 3],
    /// The rate of `clock64`.
    pub clock_khz: u32,
    pub memory_clock_khz: u32,
    /// The rate of `wall_clock64`.
    pub wall_clock_khz: u32,
}

/// A size in bytes that a program may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    /// Each thread's stack.
    Stack,
    /// What device `malloc` draws on.
    Heap,
}
