//! Formats a kernel's `printf` as the C library would.

use std::iter;

use crate::number;

/// Widths and precisions are cut to this, so that a garbage `*` cannot exhaust memory.
const MAX_FIELD: usize = 60_000;

/// Formats `arguments`, each widened to 64 bits. `read_string(address, limit)` gives the text that
/// a `%s` points at, up to `limit` bytes. A malformed or unmatched conversion is copied as text.
pub fn format(
    format: &[u8],
    arguments: &[u64],
    read_string: impl Fn(u64, usize) -> Vec<u8>,
) -> Vec<u8> {
    let mut parser = Parser { rest: format, arguments: arguments.iter() };
    let mut output = Vec::new();
    while let Some(percent) = parser.rest.iter().position(|&byte| byte == b'%') {
        let (text, conversion) = parser.rest.split_at(percent);
        output.extend(text);
        parser.rest = &conversion[1..];
        if parser.convert(&mut output, &read_string).is_none() {
            output.extend(&conversion[..conversion.len() - parser.rest.len()]);
        }
    }
    output.extend(parser.rest);
    output
}

/// What stands between a `%` and its conversion letter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    pub left_justified: bool,
    pub zero_padded: bool,
    pub alternate: bool,
    pub positive_sign: &'static str,
    pub width: usize,
    pub precision: Option<usize>,
    pub integer_bits: u32,
}

/// A converted value. Zero padding, if it takes any, goes between the two parts.
pub(crate) struct Field {
    pub prefix: String,
    pub body: Vec<u8>,
    pub takes_zeros: bool,
}

impl Field {
    fn text(body: impl Into<Vec<u8>>) -> Self {
        Self { prefix: String::new(), body: body.into(), takes_zeros: false }
    }

    fn write(self, style: Style, output: &mut Vec<u8>) {
        let padding = style.width.saturating_sub(self.prefix.len() + self.body.len());
        let (before, zeros, after) = if style.left_justified {
            (0, 0, padding)
        } else if style.zero_padded && self.takes_zeros {
            (0, padding, 0)
        } else {
            (padding, 0, 0)
        };
        output.extend(iter::repeat_n(b' ', before).chain(self.prefix.bytes()));
        output.extend(iter::repeat_n(b'0', zeros).chain(self.body));
        output.extend(iter::repeat_n(b' ', after));
    }
}

struct Parser<'a> {
    rest: &'a [u8],
    arguments: std::slice::Iter<'a, u64>,
}

impl Parser<'_> {
    fn convert(
        &mut self,
        output: &mut Vec<u8>,
        read_string: impl Fn(u64, usize) -> Vec<u8>,
    ) -> Option<()> {
        let style = self.style()?;
        let letter = self.take(|byte| b"%diouxXfFeEgGaAcspn".contains(&byte))?;
        if letter == b'%' {
            output.push(b'%');
            return Some(());
        }
        let value = *self.arguments.next()?;
        let field = match letter {
            b'n' => return Some(()),
            b'c' => Field::text([value as u8]),
            // AMD's runtime prints nothing, where the C library would print "(null)".
            b's' if value == 0 => Field::text(""),
            b's' => Field::text(read_string(value, style.precision.unwrap_or(usize::MAX))),
            b'p' if value == 0 => Field::text("(nil)"),
            b'p' => {
                number::integer(value, b'x', Style { alternate: true, integer_bits: 64, ..style })
            }
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => number::integer(value, letter, style),
            _ => number::float(f64::from_bits(value), letter, style),
        };
        field.write(style, output);
        Some(())
    }

    fn style(&mut self) -> Option<Style> {
        let mut style = Style { integer_bits: 32, ..Style::default() };
        while let Some(flag) = self.take(|byte| b"-0#+ '".contains(&byte)) {
            match flag {
                b'-' => style.left_justified = true,
                b'0' => style.zero_padded = true,
                b'#' => style.alternate = true,
                b'+' => style.positive_sign = "+",
                b' ' if style.positive_sign.is_empty() => style.positive_sign = " ",
                _ => {}
            }
        }
        let width = self.count()?;
        style.left_justified |= width < 0;
        style.width = (width.unsigned_abs() as usize).min(MAX_FIELD);
        if self.take(|byte| byte == b'.').is_some() {
            style.precision = usize::try_from(self.count()?).ok().map(|it| it.min(MAX_FIELD));
        }
        while let Some(length) = self.take(|byte| b"hljztL".contains(&byte)) {
            style.integer_bits = if length == b'h' { (style.integer_bits / 2).max(8) } else { 64 };
        }
        Some(style)
    }

    /// A width or a precision: digits, or `*` for the next argument.
    fn count(&mut self) -> Option<i32> {
        if self.take(|byte| byte == b'*').is_some() {
            return self.arguments.next().map(|&value| value as i32);
        }
        let digits = iter::from_fn(|| self.take(|byte| byte.is_ascii_digit()));
        Some(digits.fold(0, |sum: i32, digit| {
            sum.saturating_mul(10).saturating_add((digit - b'0').into())
        }))
    }

    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (&byte, rest) = self.rest.split_first().filter(|(byte, _)| wanted(**byte))?;
        self.rest = rest;
        Some(byte)
    }
}

#[cfg(test)]
mod tests {
    fn format(format: &str, arguments: &[u64]) -> String {
        let read = |_, limit| b"rosehip".iter().copied().take(limit).collect();
        String::from_utf8(super::format(format.as_bytes(), arguments, read)).unwrap()
    }

    #[test]
    fn stars_take_arguments() {
        assert_eq!(format("[%*.*s] [%*d]", &[6, 4, 1, -3i64 as u64, 7]), "[  rose] [7  ]");
    }

    #[test]
    fn null_pointers_are_named() {
        assert_eq!(format("%s %p %p", &[0, 0, 255]), " (nil) 0xff");
    }

    #[test]
    fn malformed_and_unmatched_conversions_stay_text() {
        assert_eq!(format("%y 100%% %d %5d %", &[1]), "%y 100% 1 %5d %");
    }
}
