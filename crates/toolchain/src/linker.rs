//! Links device code from objects, archives and bitcode into one code object.
//!
//! An object compiled with `-fgpu-rdc` carries its [`Unit`] in a section that the host linker
//! discards, and refers to a code object and a registration handle by names of its own. Whoever
//! links the host code defines all those names as the one code object and one handle.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol};

use crate::{Architectures, Error, FrontEnd, Install, Unit};

/// Where clang's `-fembed-offload-object` puts a file.
const SECTION: &str = ".llvm.offloading";
const IMAGE_PREFIX: &str = "__hip_fatbin_";
const HANDLE_PREFIX: &str = "__hip_gpubin_handle_";
const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

#[derive(Default)]
pub struct Linker {
    /// What to finish code for, and what bare bitcode is taken to have been compiled for.
    architectures: Architectures,
    found: Found,
}

#[derive(Default)]
struct Found {
    units: Vec<Unit>,
    wanted_symbols: BTreeSet<String>,
    is_linked: bool,
}

impl Linker {
    pub fn new(architectures: Architectures) -> Self {
        Self { architectures, found: Found::default() }
    }

    /// Adds bitcode, an object or an archive, which must hold device code.
    pub fn add(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let mut found = Found::default();
        if bytes.starts_with(BITCODE_MAGIC) {
            found.units.push(Unit::new(bytes.into(), &self.architectures));
        } else {
            found.scan(bytes, Path::new(""))?;
        }
        if found.units.is_empty() {
            return Err(Error::Link("the input has no device code: use -fgpu-rdc".into()));
        }
        self.found.absorb(found);
        Ok(())
    }

    /// Adds whatever device code an input of the host linker holds.
    pub fn add_host_input(&mut self, path: &Path) -> Result<(), Error> {
        let mut found = Found::default();
        found.scan(&fs::read(path)?, path)?;
        // A library from --emit-static-lib has a code object of its own.
        if !found.is_linked {
            self.found.absorb(found);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.found.units.is_empty()
    }

    /// The code object of everything added.
    pub fn complete(&self) -> Result<Vec<u8>, Error> {
        let units = &self.found.units;
        let first = units.first().ok_or(Error::Link("there is no device code to link".into()))?;
        if let Some(other) = units.iter().find(|unit| unit.warp_size != first.warp_size) {
            return Err(Error::Link(format!(
                "cannot link device code with warps of {} ({}) and of {} ({})",
                first.warp_size, first.architecture, other.warp_size, other.architecture
            )));
        }
        let mut architectures = Architectures::default();
        architectures.add(&first.architecture)?;
        architectures.wide_warps = first.warp_size == 64;
        architectures.finish = self.architectures.finish.clone();
        // A library may be named twice.
        let mut seen = HashSet::new();
        let bitcode = units.iter().map(|unit| &unit.bitcode).filter(|&code| seen.insert(code));
        let front_end = FrontEnd { install: Install::current()?, architectures: &architectures };
        front_end.pack(bitcode.cloned().collect())
    }

    /// The source of a host object that holds the code object in `image` under every wanted name.
    pub fn host_assembly(&self, image: &Path) -> String {
        let labels = |prefix: &str| -> String {
            let names = self.found.wanted_symbols.iter().filter(|name| name.starts_with(prefix));
            names.map(|name| format!(".globl {name}\n.hidden {name}\n{name}:\n")).collect()
        };
        format!(
            ".section .hip_fatbin,\"a\"\n.p2align 12\n{}.incbin {}\n\
             .bss\n.p2align 3\n{}.zero 8\n\
             .section .note.GNU-stack,\"\",@progbits\n",
            labels(IMAGE_PREFIX),
            crate::string_literal(image.as_os_str().as_bytes()),
            labels(HANDLE_PREFIX),
        )
    }
}

impl Found {
    fn absorb(&mut self, other: Self) {
        self.units.extend(other.units);
        self.wanted_symbols.extend(other.wanted_symbols);
    }

    /// Takes every member of an archive: one that the host code does not need may still define a
    /// device function.
    fn scan(&mut self, bytes: &[u8], path: &Path) -> Result<(), Error> {
        if FileKind::parse(bytes) != Ok(FileKind::Archive) {
            return self.scan_member(bytes);
        }
        for member in ArchiveFile::parse(bytes)?.members() {
            let member = member?;
            if member.is_thin() {
                let beside = path.with_file_name(OsStr::from_bytes(member.name()));
                self.scan_member(&fs::read(beside)?)?;
            } else {
                self.scan_member(member.data(bytes)?)?;
            }
        }
        Ok(())
    }

    fn scan_member(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if Unit::starts(bytes) {
            return self.scan_units(bytes);
        }
        // Anything else, such as a linker script, is for the host linker to judge.
        let parsed = object::File::parse(bytes).ok();
        let Some(file) = parsed.filter(|file| file.kind() == ObjectKind::Relocatable) else {
            return Ok(());
        };
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name().unwrap_or_default();
            let hash = name.strip_prefix(IMAGE_PREFIX).or(name.strip_prefix(HANDLE_PREFIX));
            if hash.is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit())) {
                self.is_linked |= !symbol.is_undefined();
                self.wanted_symbols.insert(name.into());
            }
        }
        let mut sections = file.sections().filter(|section| section.name() == Ok(SECTION));
        sections.try_for_each(|section| self.scan_units(section.data()?))
    }

    /// A partial link joins the sections of several objects, with zeros between.
    fn scan_units(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        while let Some(start) = bytes.iter().position(|&byte| byte != 0) {
            let (unit, rest) = Unit::read(&bytes[start..])?;
            self.units.push(unit);
            bytes = rest;
        }
        Ok(())
    }
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::Link(error.to_string())
    }
}
