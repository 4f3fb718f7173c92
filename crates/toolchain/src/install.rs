//! Finds the parts of the installation that this code was loaded from.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use crate::Error;

/// A folder that holds rosehip's `bin`, `include`, `lib` and `libexec`.
#[derive(Clone, Debug)]
pub struct Install {
    prefix: PathBuf,
}

impl Install {
    /// `$ROSEHIP_PREFIX`, or else the installation of the running program or library.
    pub fn current() -> Result<&'static Self, Error> {
        static CURRENT: LazyLock<Result<Install, String>> =
            LazyLock::new(|| find_prefix().map(|prefix| Install { prefix }));
        CURRENT.as_ref().map_err(|reason| Error::NoInstall(reason.clone()))
    }

    pub fn prefix(&self) -> &Path {
        &self.prefix
    }

    pub fn include(&self) -> PathBuf {
        self.prefix.join("include")
    }

    pub fn lib(&self) -> PathBuf {
        self.prefix.join("lib")
    }

    pub fn libexec(&self) -> PathBuf {
        self.prefix.join("libexec/rosehip")
    }

    pub fn compiler(&self) -> PathBuf {
        self.libexec().join("rosehip-compiler")
    }

    /// `$ROSEHIP_CLANG`, the clang that was linked into the installation, or the one on `PATH`.
    pub fn clang(&self) -> PathBuf {
        env::var_os("ROSEHIP_CLANG")
            .map(PathBuf::from)
            .or_else(|| self.libexec().join("clang").canonicalize().ok())
            .unwrap_or_else(|| "clang-22".into())
    }
}

fn find_prefix() -> Result<PathBuf, String> {
    if let Some(prefix) = env::var_os("ROSEHIP_PREFIX") {
        return std::path::absolute(prefix).map_err(|error| error.to_string());
    }
    // Unlike `dladdr`, the kernel's map has absolute paths, which stay right after a `chdir`.
    let maps = fs::read("/proc/self/maps").map_err(|error| format!("/proc/self/maps: {error}"))?;
    let file = mapped_file(&maps, find_prefix as *const () as usize)
        .ok_or("its code is not mapped from a file")?;
    let mut candidates = file.ancestors().skip(2);
    let nearest = candidates.clone().next().ok_or("its code is not in a bin or lib folder")?;
    Ok(candidates.find(|path| path.join("libexec/rosehip").is_dir()).unwrap_or(nearest).into())
}

fn mapped_file(maps: &[u8], address: usize) -> Option<&Path> {
    maps.split(|&byte| byte == b'\n').find_map(|line| {
        let mut fields = line.splitn(6, |&byte| byte == b' ');
        let (start, end) = str::from_utf8(fields.next()?).ok()?.split_once('-')?;
        let range = usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?;
        let path = fields.nth(4)?.trim_ascii_start();
        range.contains(&address).then(|| Path::new(OsStr::from_bytes(path)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mapped_path_may_hold_spaces() {
        let maps = b"1000-2000 r-xp 00000000 08:01 7      /usr/bin/app\n\
                     7000-9000 r-xp 00001000 08:01 9      /my tools/lib/libamdhip64.so.7\n";
        assert_eq!(mapped_file(maps, 0x7000), Some(Path::new("/my tools/lib/libamdhip64.so.7")));
        assert_eq!(mapped_file(maps, 0x9000), None);
    }
}
