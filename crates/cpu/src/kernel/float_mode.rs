//! The floating-point mode that kernels run in.

use std::arch::asm;

/// Gives kernels IEEE arithmetic, whatever rounding, flushing or trapping the thread has chosen.
pub struct DefaultFloatMode {
    saved: u32,
}

impl DefaultFloatMode {
    const MXCSR: u32 = 0x1f80;

    #[inline]
    pub fn enter() -> Self {
        let mut saved = 0;
        // SAFETY: this stores four bytes to `saved`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut saved, options(nostack, preserves_flags)) };
        const STATUS_FLAGS: u32 = 0x3f;
        if saved & !STATUS_FLAGS != Self::MXCSR {
            Self::load(Self::MXCSR);
        }
        Self { saved }
    }

    #[inline]
    fn load(mxcsr: u32) {
        // SAFETY: the value is the default, or one that this thread had before.
        unsafe {
            asm!("ldmxcsr [{}]", in(reg) &raw const mxcsr, options(nostack, preserves_flags))
        };
    }
}

impl Drop for DefaultFloatMode {
    #[inline]
    fn drop(&mut self) {
        Self::load(self.saved);
    }
}
