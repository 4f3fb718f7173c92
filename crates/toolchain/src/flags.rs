//! Which of clang's runs each ordinary option is for.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    All,
    /// The host pass and the link.
    Host,
    Device,
    /// The link, in order with the files.
    Linker,
    /// Steers AMD's tools or machine code, which play no part here.
    Nobody,
}

/// Options whose value is the next word.
const WITH_VALUE: &str = "-A -B -D -F -I -L -T -U -e -l -u -z -Xassembler -Xclang -Xlinker \
    -Xoffload-linker -Xpreprocessor -idirafter -imacros -include -include-pch -iprefix -iquote \
    -isysroot -isystem -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore -cxx-isystem \
    -mllvm -resource-dir -rpath -target --config --define-macro --include --include-directory \
    --param --serialize-diagnostics --sysroot --rocm-path --hip-path -working-directory";

/// Each audience's options, where a final `*` stands for any ending.
const AUDIENCES: [(Audience, &str); 4] = [
    (
        Audience::Nobody,
        "--rocm-* --hip-path* --hip-link --hip-device-lib* --hip-version=* -mprintf-kind=* \
         -mcode-object-version=* -mcumode -mno-cumode -mxnack -mno-xnack -msram-ecc -mno-sram-ecc \
         --offload-compress* --no-offload-compress --offload-new-driver --no-offload-new-driver \
         --gpu-bundle-output --no-gpu-bundle-output --offload-jobs=* -parallel-jobs=* \
         -foffload-lto* -Xoffload-linker -mllvm=-amdgpu* -nogpulib -nogpuinc",
    ),
    (Audience::Device, "-munsafe-fp-atomics -mno-unsafe-fp-atomics -mamdgpu-* -mno-amdgpu-*"),
    (Audience::Linker, "-l* -L* -Wl,* -Xlinker -T* -u -z -e -rpath"),
    (
        Audience::Host,
        "-m* -fsanitize* -fno-sanitize* -fprofile-* -fcoverage-* -ftest-coverage --coverage -pg \
         -flto* -ffat-lto-objects -fstack-* -fcf-protection* -finstrument-* -fxray-* -gsplit-dwarf* \
         -save-temps* --save-temps* -ftime-trace* -Wa,* -Xassembler -Wp,-MD,* -Wp,-MMD,* -MJ*",
    ),
];

pub fn takes_value(option: &str) -> bool {
    option == "-MJ" || WITH_VALUE.split(' ').any(|known| known == option)
}

pub fn audience(option: &str, value: &str) -> Audience {
    if option == "-mllvm" && value.trim_start_matches('-').starts_with("amdgpu") {
        return Audience::Nobody;
    }
    let matches = |pattern: &str| match pattern.strip_suffix('*') {
        Some(start) => option.starts_with(start),
        None => option == pattern,
    };
    let listed = AUDIENCES.iter().find(|(_, patterns)| patterns.split(' ').any(matches));
    listed.map_or(Audience::All, |&(audience, _)| audience)
}
