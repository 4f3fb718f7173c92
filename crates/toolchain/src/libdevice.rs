//! Finds libdevice, NVIDIA's maths library, which kernels for its GPUs are linked with.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

const FILE: &str = "nvvm/libdevice/libdevice.10.bc";

/// The file that `ROSEHIP_LIBDEVICE` names, else one from a CUDA toolkit or NVIDIA's packages.
pub fn libdevice() -> Option<PathBuf> {
    static FOUND: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        setting("ROSEHIP_LIBDEVICE").or_else(|| candidates().find(|file| file.is_file()))
    });
    FOUND.clone()
}

fn setting(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn candidates() -> impl Iterator<Item = PathBuf> {
    let named = ["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"].into_iter().filter_map(setting);
    let path = env::var_os("PATH").unwrap_or_default();
    let beside_nvcc: Vec<_> = env::split_paths(&path)
        .filter_map(|folder| Some(folder.join("nvcc").canonicalize().ok()?.parent()?.join("..")))
        .collect();
    let usual = ["/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"].map(PathBuf::from);
    let python = [setting("VIRTUAL_ENV"), setting("HOME").map(|home| home.join(".local"))]
        .into_iter()
        .flatten()
        .chain([PathBuf::from("/usr/local")])
        .flat_map(|prefix| python_packages(&prefix));
    named.chain(beside_nvcc).chain(usual).chain(python).map(|toolkit| toolkit.join(FILE))
}

/// Where pip puts NVIDIA's compiler packages under `prefix`.
fn python_packages(prefix: &Path) -> Vec<PathBuf> {
    let children = |folder: PathBuf| {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    children(prefix.join("lib"))
        .flat_map(|python| ["site", "dist"].map(|kind| python.join(format!("{kind}-packages"))))
        .flat_map(|packages| children(packages.join("nvidia")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pip_install_is_found_under_any_python_version() {
        let prefix = tempfile::tempdir().unwrap();
        let package = prefix.path().join("lib/python3.12/site-packages/nvidia/cuda_nvcc");
        fs::create_dir_all(&package).unwrap();
        assert_eq!(python_packages(prefix.path()), [package]);
    }
}
