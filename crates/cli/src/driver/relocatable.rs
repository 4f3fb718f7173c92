//! `-fgpu-rdc`: device code that is linked across objects and static libraries.
//!
//! Each object carries its bitcode in a section that the host linker discards, and refers to a code
//! object and a registration handle by names of its own. The link gathers all the bitcode into one
//! code object, and defines every such name as that object and one handle.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Result, bail};
use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol};
use rosehip_object::{CodeObject, Contents};
use rosehip_toolchain::{Architectures, FrontEnd};

/// Where clang's `-fembed-offload-object` puts a file.
const SECTION: &str = ".llvm.offloading";
const IMAGE_PREFIX: &str = "__hip_fatbin_";
const HANDLE_PREFIX: &str = "__hip_gpubin_handle_";

/// One object's bitcode, as a code object that lists no kernels yet.
pub fn wrap(bitcode: Vec<u8>, architectures: &Architectures) -> Result<Vec<u8>> {
    let (architecture, warp_size) = (architectures.chosen().into(), architectures.warp_size());
    Ok(CodeObject::write(&Contents { architecture, warp_size, bitcode, ..Contents::default() })?)
}

#[derive(Default)]
pub struct DeviceCode {
    units: Vec<Contents>,
    /// A library may be named twice.
    checksums: HashSet<[u8; 32]>,
    wanted_symbols: BTreeSet<String>,
    defined_symbols: BTreeSet<String>,
}

impl DeviceCode {
    /// Takes the device code of an object, or of all the members of an archive: a member that the
    /// host code does not need may still define a device function.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let bytes = &*fs::read(path)?;
        if FileKind::parse(bytes) != Ok(FileKind::Archive) && !bytes.starts_with(b"!<thin>") {
            return self.add_object(bytes);
        }
        // An archive from --emit-static-lib has had its device code linked already.
        let mut archive = Self::default();
        for member in ArchiveFile::parse(bytes)?.members() {
            let member = member?;
            if member.is_thin() {
                archive.add_object(&fs::read(
                    path.with_file_name(OsStr::from_bytes(member.name())),
                )?)?;
            } else {
                archive.add_object(member.data(bytes)?)?;
            }
        }
        if archive.defined_symbols.is_empty() {
            self.wanted_symbols.extend(archive.wanted_symbols);
            archive.units.into_iter().for_each(|unit| self.add_unit(unit));
        }
        Ok(())
    }

    fn add_object(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.starts_with(b"BC\xc0\xde") {
            bail!("-fgpu-rdc cannot read objects made with -flto");
        }
        // Anything else, such as a linker script, is for the linker to judge.
        let parsed = object::File::parse(bytes).ok();
        let Some(file) = parsed.filter(|file| file.kind() == ObjectKind::Relocatable) else {
            return Ok(());
        };
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name().unwrap_or_default();
            let hash = name.strip_prefix(IMAGE_PREFIX).or(name.strip_prefix(HANDLE_PREFIX));
            if hash.is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit())) {
                let undefined = symbol.is_undefined();
                if undefined { &mut self.wanted_symbols } else { &mut self.defined_symbols }
                    .insert(name.into());
            }
        }
        for section in file.sections().filter(|section| section.name() == Ok(SECTION)) {
            // A partial link joins the sections of several objects, with zeros between.
            let mut rest = section.data()?;
            while let Some(start) = rest.iter().position(|&byte| byte != 0) {
                self.add_unit(CodeObject::read(&rest[start..])?.contents().clone());
                rest = &rest[start + CodeObject::total_bytes(&rest[start..])?..];
            }
        }
        Ok(())
    }

    fn add_unit(&mut self, unit: Contents) {
        if self.checksums.insert(blake3::hash(&unit.bitcode).into()) {
            self.units.push(unit);
        }
    }

    /// The code object of all the units, if there are any.
    pub fn link(&self, front_end: FrontEnd) -> Result<Option<Vec<u8>>> {
        let Some(first) = self.units.first() else { return Ok(None) };
        if let Some(other) = self.units.iter().find(|unit| unit.warp_size != first.warp_size) {
            bail!(
                "cannot link device code with warps of {} ({}) and of {} ({})",
                first.warp_size,
                first.architecture,
                other.warp_size,
                other.architecture
            );
        }
        let mut architectures = Architectures::default();
        architectures.add(&first.architecture)?;
        architectures.wide_warps = first.warp_size == 64;
        architectures.finish = front_end.architectures.finish.clone();
        let bitcode = self.units.iter().map(|unit| unit.bitcode.clone()).collect();
        Ok(Some(FrontEnd { architectures: &architectures, ..front_end }.pack(bitcode)?))
    }

    /// The source of an object that holds the code object in `image` under every wanted name.
    pub fn assembly(&self, image: &Path) -> String {
        let labels = |prefix: &str| -> String {
            let names = self.wanted_symbols.iter().filter(|name| name.starts_with(prefix));
            names.map(|name| format!(".globl {name}\n.hidden {name}\n{name}:\n")).collect()
        };
        let bytes = image.as_os_str().as_bytes().iter();
        let escaped: String = bytes.map(|byte| format!("\\{byte:03o}")).collect();
        format!(
            ".section .hip_fatbin,\"a\"\n.p2align 12\n{}.incbin \"{escaped}\"\n\
             .bss\n.p2align 3\n{}.zero 8\n\
             .section .note.GNU-stack,\"\",@progbits\n",
            labels(IMAGE_PREFIX),
            labels(HANDLE_PREFIX),
        )
    }
}
