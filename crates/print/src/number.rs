//! The integer and floating-point conversions of `printf`.

use crate::format::{Field, Style};

pub(crate) fn integer(value: u64, letter: u8, style: Style) -> Field {
    let unused_bits = 64 - style.integer_bits;
    let signed = (value << unused_bits) as i64 >> unused_bits;
    let unsigned = value << unused_bits >> unused_bits;
    let radix_mark = |mark| if style.alternate && unsigned != 0 { mark } else { "" };
    let (prefix, digits) = match letter {
        b'u' => ("", unsigned.to_string()),
        b'o' => ("", format!("{unsigned:o}")),
        b'x' => (radix_mark("0x"), format!("{unsigned:x}")),
        b'X' => (radix_mark("0X"), format!("{unsigned:X}")),
        _ => (sign(signed < 0, style), signed.unsigned_abs().to_string()),
    };
    let significant = digits.trim_start_matches('0');
    let mut length = style.precision.unwrap_or(1);
    if letter == b'o' && style.alternate {
        length = length.max(significant.len() + 1);
    }
    let body = format!("{significant:0>length$}").into();
    Field { prefix: prefix.into(), body, takes_zeros: style.precision.is_none() }
}

pub(crate) fn float(value: f64, letter: u8, style: Style) -> Field {
    let mut prefix = sign(value.is_sign_negative(), style).to_owned();
    let (magnitude, precision) = (value.abs(), style.precision.unwrap_or(6));
    let (mut digits, exponent) = match letter.to_ascii_lowercase() {
        _ if value.is_nan() => ("nan".into(), String::new()),
        _ if value.is_infinite() => ("inf".into(), String::new()),
        b'f' => (format!("{magnitude:.precision$}"), String::new()),
        b'e' => {
            let (digits, exponent) = scientific(magnitude, precision);
            (digits, format!("e{exponent:+03}"))
        }
        b'g' => general(magnitude, precision.max(1), style.alternate),
        _ => {
            prefix += "0x";
            hexadecimal(magnitude, style.precision)
        }
    };
    if style.alternate && value.is_finite() && !digits.contains('.') {
        digits.push('.');
    }
    let mut body = (digits + &exponent).into_bytes();
    if letter.is_ascii_uppercase() {
        prefix.make_ascii_uppercase();
        body.make_ascii_uppercase();
    }
    Field { prefix, body, takes_zeros: value.is_finite() }
}

fn sign(is_negative: bool, style: Style) -> &'static str {
    if is_negative { "-" } else { style.positive_sign }
}

fn scientific(magnitude: f64, precision: usize) -> (String, i64) {
    let text = format!("{magnitude:.precision$e}");
    let (digits, exponent) = text.split_once('e').expect("the e format has an exponent");
    (digits.to_owned(), exponent.parse().expect("the exponent is an integer"))
}

fn general(magnitude: f64, significant: usize, keep_zeros: bool) -> (String, String) {
    let (digits, exponent) = scientific(magnitude, significant - 1);
    let (digits, exponent) = if (-4..significant as i64).contains(&exponent) {
        let precision = (significant as i64 - 1 - exponent) as usize;
        (format!("{magnitude:.precision$}"), String::new())
    } else {
        (digits, format!("e{exponent:+03}"))
    };
    (if keep_zeros { digits } else { without_trailing_zeros(&digits) }, exponent)
}

fn hexadecimal(magnitude: f64, precision: Option<usize>) -> (String, String) {
    const FRACTION_DIGITS: usize = 13;
    let (biased, fraction) = (magnitude.to_bits() >> 52, magnitude.to_bits() & ((1 << 52) - 1));
    let exponent = if magnitude == 0.0 { 0 } else { biased.max(1) as i64 - 1023 };
    let significand = fraction | u64::from(biased != 0) << 52;

    let wanted = precision.unwrap_or(FRACTION_DIGITS);
    let kept = wanted.min(FRACTION_DIGITS);
    // The significand fits a double, and dividing by a power of two is exact.
    let dropped = (1u64 << (4 * (FRACTION_DIGITS - kept))) as f64;
    let rounded = (significand as f64 / dropped).round_ties_even() as u64;
    let mut digits = format!("{rounded:0length$x}", length = kept + 1) + &"0".repeat(wanted - kept);
    if wanted > 0 {
        digits.insert(1, '.');
    }
    let digits = if precision.is_some() { digits } else { without_trailing_zeros(&digits) };
    (digits, format!("p{exponent:+}"))
}

fn without_trailing_zeros(digits: &str) -> String {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
        .to_owned()
}
