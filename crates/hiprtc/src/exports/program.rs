//! Entry points that compile.

use std::ffi::{c_char, c_int};

use super::boundary::{Array, Buffer, Failure, Handle, Out, Outcome, Status, Table, Text, guard};
use crate::names;
use crate::options::Options;
use crate::program::Program;

static PROGRAMS: Table<Program> = Table::new(Failure::InvalidProgram);

#[unsafe(no_mangle)]
extern "C" fn hiprtcCreateProgram(
    program: Out<Handle>,
    source: Text,
    name: Text,
    header_count: c_int,
    headers: Array<Text>,
    include_names: Array<Text>,
) -> Status {
    guard(|| {
        let place = program.ok_or(Failure::InvalidProgram)?;
        let headers = include_names.slice(header_count)?.iter().zip(headers.slice(header_count)?);
        let headers = headers
            .map(|(name, text)| Ok((name.filled().and(name.string())?, text.bytes()?.into())))
            .collect::<Outcome<_>>()?;
        let name = name.filled().and(name.string()).unwrap_or("default_program".into());
        let source = source.filled()?.into();
        place.write(PROGRAMS.insert(Program { name, source, headers, ..Program::default() }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcDestroyProgram(program: Option<&Handle>) -> Status {
    guard(|| PROGRAMS.remove(*program.ok_or(Failure::InvalidInput)?))
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcAddNameExpression(program: Handle, expression: Text) -> Status {
    PROGRAMS.call(program, |program| {
        let expression = names::normalise(&expression.string()?).to_owned();
        if expression.is_empty() {
            return Err(Failure::InvalidInput);
        }
        if program.product.is_some() {
            return Err(Failure::NameExpressionAfterCompilation);
        }
        program.expressions.push(expression);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcCompileProgram(program: Handle, count: c_int, options: Array<Text>) -> Status {
    PROGRAMS.call(program, |program| {
        let words = options.slice(count)?.iter().map(Text::string).collect::<Outcome<_>>()?;
        program.compile(Options::parse(words, super::device_architecture));
        program.product.as_ref().map(drop).ok_or(Failure::Compilation)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetLoweredName(
    program: Handle,
    expression: Text,
    lowered: Out<*const c_char>,
) -> Status {
    PROGRAMS.call(program, |program| {
        let (expression, place) = (expression.string()?, lowered.ok_or(Failure::InvalidInput)?);
        let index = program.expressions.iter().position(|it| it == names::normalise(&expression));
        let index = index.ok_or(Failure::NameExpressionNotValid)?;
        let product = program.product.as_ref().ok_or(Failure::LoweredNameBeforeCompilation)?;
        place.write(product.lowered_names[index].as_ptr());
        Ok(())
    })
}

/// Picks one of a program's results.
type Part = fn(&Program) -> Outcome<&[u8]>;

fn log(program: &Program) -> Outcome<&[u8]> {
    Ok(program.log.as_bytes())
}

/// Empty unless a code object was made, as with AMD's library.
fn code(program: &Program) -> Outcome<&[u8]> {
    let product = program.product.as_ref().filter(|product| !product.relocatable);
    Ok(product.map_or(&[], |product| &product.bytes))
}

fn bitcode(program: &Program) -> Outcome<&[u8]> {
    let product = program.product.as_ref().filter(|product| product.relocatable);
    Ok(&product.ok_or(Failure::InvalidProgram)?.bytes)
}

/// A null destination is reported ahead of a bad handle.
fn size_of(program: Handle, size: Out<usize>, part: Part) -> Status {
    let Some(size) = size else { return Failure::InvalidInput as Status };
    PROGRAMS.call(program, |program| part(program).map(|bytes| _ = size.write(bytes.len())))
}

fn copy_of(program: Handle, buffer: Option<Buffer>, part: Part) -> Status {
    let Some(buffer) = buffer else { return Failure::InvalidInput as Status };
    PROGRAMS.call(program, |program| part(program).map(|bytes| buffer.fill(bytes)))
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetProgramLogSize(program: Handle, size: Out<usize>) -> Status {
    size_of(program, size, log)
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetProgramLog(program: Handle, buffer: Option<Buffer>) -> Status {
    copy_of(program, buffer, log)
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetCodeSize(program: Handle, size: Out<usize>) -> Status {
    size_of(program, size, code)
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetCode(program: Handle, buffer: Option<Buffer>) -> Status {
    copy_of(program, buffer, code)
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetBitcodeSize(program: Handle, size: Out<usize>) -> Status {
    size_of(program, size, bitcode)
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetBitcode(program: Handle, buffer: Option<Buffer>) -> Status {
    copy_of(program, buffer, bitcode)
}
