//! The AMD architecture that devices report.
//!
//! Libraries choose code from the architecture's macros and then dispatch on the reported name, so
//! every device reports what the program was built for.

use std::sync::OnceLock;

use super::registry;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Architecture {
    /// Such as `gfx1030`.
    pub name: &'static str,
    pub warp_size: u32,
}

impl Architecture {
    /// For a program with no device code of its own.
    const DEFAULT: Self = Self { name: "gfx1030", warp_size: 32 };

    /// Settled by the first call that finds device code in the process.
    pub fn of_program() -> Self {
        static BUILT_FOR: OnceLock<(String, u32)> = OnceLock::new();
        let built_for = BUILT_FOR.get().or_else(|| {
            let module = registry::newest_module()?;
            let contents = module.object().contents();
            Some(BUILT_FOR.get_or_init(|| (contents.architecture.clone(), contents.warp_size)))
        });
        built_for.map_or(Self::DEFAULT, |(name, warp_size)| Self { name, warp_size: *warp_size })
    }

    /// The major and minor version in the name: `gfx90a` is 9.0, and `gfx1030` is 10.3.
    pub fn version(&self) -> (u32, u32) {
        let digits = self.name.trim_start_matches("gfx").split([':', '-']).next().unwrap_or("");
        let Some((major, rest)) = digits.split_at_checked(digits.len().saturating_sub(2).max(1))
        else {
            return (0, 0);
        };
        let minor = rest.chars().next().and_then(|digit| digit.to_digit(16));
        (major.parse().unwrap_or(0), minor.unwrap_or(0))
    }
}

#[test]
fn versions_come_from_names() {
    let version = |name| Architecture { name, warp_size: 32 }.version();
    assert_eq!(version("gfx1030"), (10, 3));
    assert_eq!(version("gfx90a:xnack-"), (9, 0));
    assert_eq!(version("gfx942"), (9, 4));
    assert_eq!(version(""), (0, 0));
}
