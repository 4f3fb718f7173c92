//! Gets a kernel's machine code: from the cache, from its code object or from the compiler.

use std::os::fd::IntoRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use rosehip_object::{CodeObject, Contents, Finished, Isa, Job, Target};

use crate::cache::{Cache, Key};
use crate::compiler::memory_file;
use crate::error::positive_setting;
use crate::{Compiler, Error, Install};

const DEFAULT_CACHE_MEBIBYTES: u32 = 1024;

/// A file that holds kernel number `kernel` for `target`: a shared object, or PTX text.
///
/// Finished code is used where it is just what the target asks for. Finished code for any block
/// shape or an older processor is used where the compiler cannot start.
pub fn kernel_file(object: &CodeObject, kernel: u32, target: &Target) -> Result<PathBuf, Error> {
    let finished = best_finished(object.contents(), kernel, target);
    let from_finished = |finished: &Finished| {
        let key = key(blake3::hash(&finished.code), target);
        cached(&key, || Ok(finished.code.clone()))
    };
    match finished {
        Some(finished) if is_exact(finished, target) => from_finished(finished),
        _ => match (compiled(object, kernel, target), finished) {
            (Err(Error::CannotStart { .. }), Some(finished)) => from_finished(finished),
            (result, _) => result,
        },
    }
}

fn compiled(object: &CodeObject, kernel: u32, target: &Target) -> Result<PathBuf, Error> {
    let install = Install::current()?;
    let libdevice = match target {
        Target::Nvidia(nvidia) => nvidia.libdevice.as_deref(),
        Target::Cpu(_) => None,
    };
    // clang is built with the LLVM library that the compiler loads, so they change together.
    let tools = [Some(&*install.compiler()), Some(&install.libexec().join("clang")), libdevice]
        .map(|file| file.and_then(identity));
    let inputs = postcard::to_stdvec(&(object.checksum(), kernel, target, tools))
        .map_err(std::io::Error::other)?;
    cached(&key(blake3::hash(&inputs), target), || {
        let contents = Contents { finished: Vec::new(), ..object.contents().clone() };
        Compiler::of(install)?.run(&Job::Kernel { contents, kernel, target: target.clone() })
    })
}

/// What tells one build of a file from another, without the cost of reading it.
fn identity(file: &Path) -> Option<(u64, i64, i64)> {
    fs::metadata(file).ok().map(|file| (file.size(), file.mtime(), file.mtime_nsec()))
}

fn key(hash: blake3::Hash, target: &Target) -> Key {
    let extension = match target {
        Target::Cpu(_) => "so",
        Target::Nvidia(_) => "ptx",
    };
    Key { hash, extension }
}

/// Tries the user's cache, then one in the temporary folder, then this process's memory.
fn cached(key: &Key, make: impl FnOnce() -> Result<Vec<u8>, Error>) -> Result<PathBuf, Error> {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(cache_folders);
    let limit_bytes = positive_setting("ROSEHIP_CACHE_MB", DEFAULT_CACHE_MEBIBYTES)? << 20;
    let open = |folder: &PathBuf| Cache::open(folder.clone(), limit_bytes);
    let existing = FOLDERS.iter().filter(|folder| folder.exists());
    if let Some(path) = existing.filter_map(open).find_map(|cache| cache.find(key)) {
        return Ok(path);
    }
    let code = make()?;
    match FOLDERS.iter().filter_map(open).find_map(|cache| cache.store(key, &code).ok()) {
        Some(path) => Ok(path),
        // The descriptor stays open, since the loader knows a library by its path.
        None => Ok(format!("/proc/self/fd/{}", memory_file(&code)?.into_raw_fd()).into()),
    }
}

fn cache_folders() -> Vec<PathBuf> {
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let user = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")));
    let temporary = absolute("TMPDIR").unwrap_or_else(|| "/tmp".into());
    let temporary = temporary.join(format!("rosehip-{}", rustix::process::geteuid().as_raw()));
    user.map(|folder| folder.join("rosehip")).into_iter().chain([temporary]).collect()
}

fn is_exact(finished: &Finished, target: &Target) -> bool {
    let specialised = matches!(target, Target::Cpu(cpu) if cpu.block.is_some());
    finished.architecture == target.architecture() && !specialised
}

/// The finished code for the newest processor that `target` can stand in for.
fn best_finished<'a>(contents: &'a Contents, kernel: u32, target: &Target) -> Option<&'a Finished> {
    let candidates = contents.finished.iter().filter(|finished| finished.kernel == kernel);
    let ranked = candidates.filter_map(|code| Some((rank(&code.architecture, target)?, code)));
    ranked.max_by_key(|&(rank, _)| rank).map(|(_, code)| code)
}

fn rank(architecture: &str, target: &Target) -> Option<u32> {
    match target {
        Target::Cpu(cpu) => {
            let isa = Isa::ALL.into_iter().find(|isa| isa.name() == architecture)?;
            (isa <= cpu.isa && !cpu.force_general_path).then_some(isa as u32)
        }
        Target::Nvidia(nvidia) if nvidia.fold != Default::default() => None,
        Target::Nvidia(nvidia) => {
            let number = |name: &str| name.strip_prefix("sm_")?.parse::<u32>().ok();
            let (plain, wanted) = (architecture.trim_end_matches(['a', 'f']), &nvidia.architecture);
            // PTX for a name with a suffix, such as sm_90a, does not run on later GPUs.
            if architecture == wanted || plain == wanted {
                return Some(u32::MAX);
            }
            number(architecture).filter(|&built| Some(built) <= number(wanted))
        }
    }
}

#[cfg(test)]
mod tests {
    use rosehip_object::{CpuTarget, NvidiaTarget};

    use super::*;

    fn choice(target: Target) -> Option<String> {
        let finished = ["x86-64-v4", "x86-64-v3", "sm_70", "sm_90a", "sm_80"]
            .map(|name| Finished { kernel: 0, architecture: name.into(), code: vec![] });
        let contents = Contents { finished: finished.into(), ..Contents::default() };
        assert_eq!(best_finished(&contents, 1, &target), None);
        best_finished(&contents, 0, &target).map(|code| code.architecture.clone())
    }

    #[test]
    fn finished_cpu_code_never_needs_more_than_the_processor_has() {
        let cpu = |isa| Target::Cpu(CpuTarget { isa, block: None, force_general_path: false });
        assert_eq!(choice(cpu(Isa::Avx512)).unwrap(), "x86-64-v4");
        assert_eq!(choice(cpu(Isa::Avx2)).unwrap(), "x86-64-v3");
        assert_eq!(choice(cpu(Isa::Baseline)), None);
    }

    #[test]
    fn finished_ptx_serves_later_gpus_unless_it_has_a_suffix() {
        let gpu = |name: &str| Target::Nvidia(NvidiaTarget::new(name, None));
        assert_eq!(choice(gpu("sm_90")).unwrap(), "sm_90a");
        assert_eq!(choice(gpu("sm_100")).unwrap(), "sm_80");
        assert_eq!(choice(gpu("sm_61")), None);
    }
}
