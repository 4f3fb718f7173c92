//! The C library is the reference for every numeric conversion.

use std::ffi::{CStr, CString};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

fn style() -> impl Strategy<Value = String> {
    let count = || prop::option::of(0..24u32).prop_map(|it| it.map(|count| count.to_string()));
    (subsequence(&["-", "+", " ", "#", "0"][..], 0..=3), count(), count()).prop_map(
        |(flags, width, precision)| {
            let precision = precision.map(|digits| format!(".{digits}"));
            ["%".into(), flags.concat(), width.unwrap_or_default(), precision.unwrap_or_default()]
                .concat()
        },
    )
}

fn ours(format: &str, argument: u64) -> String {
    String::from_utf8(rosehip_print::format(format.as_bytes(), &[argument], |_, _| vec![])).unwrap()
}

macro_rules! theirs {
    ($format:expr, $argument:expr) => {{
        let (format, mut text) = (CString::new($format).unwrap(), [0u8; 512]);
        // SAFETY: the format takes one argument of this class, and the length bounds the output.
        unsafe { libc::snprintf(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), $argument) };
        CStr::from_bytes_until_nul(&text).unwrap().to_str().unwrap().to_owned()
    }};
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn integers_match(
        style in style(),
        length in select(&["", "h", "hh", "l", "ll", "z"][..]),
        letter in select(&["d", "i", "o", "u", "x", "X"][..]),
        value in prop_oneof![0..3u64, any::<u64>()],
    ) {
        let format = style + length + letter;
        prop_assert_eq!(ours(&format, value), theirs!(format.as_str(), value));
    }

    #[test]
    fn floats_match(
        style in style(),
        letter in select(&["f", "F", "e", "E", "g", "G", "a", "A"][..]),
        value in prop_oneof![prop::num::f64::ANY, (-4000..4000).prop_map(|it| f64::from(it) / 16.0)],
    ) {
        let format = style + letter;
        // glibc drops the zeros of `%#g` when rounding carries into a new power of ten.
        prop_assume!(!(format.contains('#') && letter.eq_ignore_ascii_case("g")));
        prop_assert_eq!(ours(&format, value.to_bits()), theirs!(format.as_str(), value));
    }
}
