//! Finds the mangled names of name expressions.
//!
//! A probe after the source takes each expression's address, which also instantiates it. The
//! symbol then stands in the probe's initialiser, in LLVM's text form.

const PROBE: &str = "__hiprtc_probe_";

/// An expression without the `&` that it may be written with.
pub fn normalise(expression: &str) -> &str {
    expression.trim().trim_start_matches('&').trim_start()
}

pub fn probes(expressions: &[String]) -> String {
    let probe = |(index, expression)| {
        format!(
            "\n#line 1 \"name expression\"\n__attribute__((device, used)) \
             static const volatile void* {PROBE}{index}_ = (const volatile void*)&{expression};"
        )
    };
    expressions.iter().enumerate().map(probe).collect()
}

/// Gives each probe's symbol, and empties the probes, so that no kernel's address stays taken.
pub fn take_symbols(module: &mut String, count: usize) -> Option<Vec<Vec<u8>>> {
    let mut take = |index| {
        let marker = format!("{PROBE}{index}_");
        let (line, probe, initialiser) = module.lines().find_map(|line| {
            let (name, initialiser) = line.split_once(" = ")?;
            (name.starts_with('@') && name.contains(&marker)).then_some((line, name, initialiser))
        })?;
        let symbol = symbol_at(initialiser.split_once('@')?.1)?;
        *module =
            module.replacen(line, &format!("{probe} = internal addrspace(1) global ptr null"), 1);
        Some(symbol)
    };
    (0..count).map(&mut take).collect()
}

/// Reads a name of LLVM's, which is quoted, with `\XX` escapes, unless it is plain ASCII.
fn symbol_at(text: &str) -> Option<Vec<u8>> {
    let Some(quoted) = text.strip_prefix('"') else {
        return Some(text.split([' ', ',', ')']).next()?.into());
    };
    let mut pieces = quoted.split('"').next()?.split('\\');
    let mut symbol = Vec::from(pieces.next()?);
    for piece in pieces {
        let (code, plain) = piece.split_at_checked(2)?;
        symbol.push(u8::from_str_radix(code, 16).ok()?);
        symbol.extend(plain.bytes());
    }
    Some(symbol)
}
