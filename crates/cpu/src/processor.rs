//! Facts about this machine's processor, and the settings that override them.

use std::arch::x86_64::{__cpuid, _rdtsc};
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, thread};

use rosehip_object::{CpuTarget, Isa};

const MAX_WORKERS: usize = 1024;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} is {value:?}, and must be {expected}")]
pub struct SettingError {
    name: &'static str,
    value: String,
    expected: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub isa: Isa,
    pub force_general_path: bool,
    pub workers: usize,
}

impl Settings {
    pub fn target(&self, block: Option<[u32; 3]>) -> CpuTarget {
        CpuTarget { isa: self.isa, block, force_general_path: self.force_general_path }
    }

    pub fn from_environment() -> Result<Self, SettingError> {
        let ceiling = setting("ROSEHIP_CPU_ISA", "x86-64, x86-64-v3 or x86-64-v4", |value| {
            Isa::ALL.into_iter().find(|isa| isa.name() == value)
        })?;
        let general = setting("ROSEHIP_CPU_PATH", "general", |it| (it == "general").then_some(()))?;
        let workers = setting("ROSEHIP_CPU_WORKERS", "a number from 1 to 1024", |value| {
            value.parse().ok().filter(|count| (1..=MAX_WORKERS).contains(count))
        })?;
        Ok(Self {
            isa: best_isa().min(ceiling.unwrap_or(Isa::Avx512)),
            force_general_path: general.is_some(),
            workers: workers.unwrap_or_else(cores),
        })
    }
}

fn setting<T>(
    name: &'static str,
    expected: &'static str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, SettingError> {
    let Some(value) = env::var_os(name).filter(|value| !value.is_empty()) else { return Ok(None) };
    let value = value.to_string_lossy().into_owned();
    parse(&value).map(Some).ok_or(SettingError { name, value, expected })
}

/// The cores that this process may use, given its affinity and its cgroup's quota.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    CORES.min(MAX_WORKERS)
}

fn best_isa() -> Isa {
    macro_rules! has {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    if !has!("avx2", "bmi1", "bmi2", "f16c", "fma", "lzcnt", "movbe", "popcnt") {
        Isa::Baseline
    } else if !has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl") {
        Isa::Avx2
    } else {
        Isa::Avx512
    }
}

/// The processor's brand string.
pub fn name() -> String {
    let words =
        (0x8000_0002..=0x8000_0004).map(__cpuid).flat_map(|it| [it.eax, it.ebx, it.ecx, it.edx]);
    let bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).trim().to_owned()
}

/// The size of one core's second-level cache.
pub fn l2_cache_bytes() -> usize {
    (__cpuid(0x8000_0006).ecx >> 16).max(256) as usize * 1024
}

/// The time-stamp counter, which kernels read as `clock64` and `wall_clock64`.
#[inline]
pub fn ticks() -> u64 {
    // SAFETY: every x86-64 processor has this instruction.
    unsafe { _rdtsc() }
}

/// The rate of [`ticks`]. It errs upward, so that a wait counted in ticks is never too short.
pub fn ticks_per_microsecond() -> u64 {
    static RATE: LazyLock<u64> = LazyLock::new(|| {
        let (start_ticks, start) = read_both_clocks();
        while start.elapsed() < Duration::from_micros(150) {
            std::hint::spin_loop();
        }
        let (end_ticks, end) = read_both_clocks();
        let rate = end_ticks.wrapping_sub(start_ticks) as f64 / (end - start).as_secs_f64() / 1e6;
        // Whole tens, less the error of measurement, so that every process reports the same.
        (rate as u64).saturating_sub(1).next_multiple_of(10).max(10)
    });
    *RATE
}

/// Reads the counter and the system clock at one moment: the tightest of a few tries.
fn read_both_clocks() -> (u64, Instant) {
    let tries = (0..8).map(|_| (ticks(), Instant::now(), ticks()));
    let (before, instant, after) =
        tries.min_by_key(|(before, _, after)| after.wrapping_sub(*before)).expect("eight tries");
    (before.midpoint(after), instant)
}

/// Measures short spans of time at a fraction of the cost of [`Instant`].
#[derive(Clone, Copy)]
pub struct Stopwatch(u64);

impl Stopwatch {
    #[inline]
    pub fn start() -> Self {
        Self(ticks())
    }

    #[inline]
    pub fn elapsed(self) -> Duration {
        Duration::from_nanos(self.nanoseconds())
    }

    #[inline]
    pub fn nanoseconds(self) -> u64 {
        Self::start().nanoseconds_after(self)
    }

    #[inline]
    pub fn nanoseconds_after(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0).saturating_mul(1000) / ticks_per_microsecond()
    }
}
