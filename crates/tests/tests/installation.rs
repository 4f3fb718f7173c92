//! The installed tree: moving it, finding it from build systems, and its kernel cache.

use rosehip_tests::{ANSWER, ANSWERED, MAIN, Project};

fn project(lists: &str) -> Project {
    let lists = format!("cmake_minimum_required(VERSION 3.21)\n{lists}");
    Project::with(&[("app.hip", &format!("{MAIN}{ANSWER}")), ("CMakeLists.txt", &lists)])
}

#[test]
fn a_moved_installation_uses_only_its_own_parts() {
    let project = project("");
    let output = project.run(
        "cp -R $STAGE 'my tools, v2'; ln -s 'my tools, v2/bin/hipcc' linked
         ./linked app.hip -MD -o app; XDG_CACHE_HOME=$PWD ./app; cat app.d; ldd app",
    );
    assert!(output.starts_with(ANSWERED) && !output.contains("target/prefix"), "{output}");
}

#[test]
fn finished_code_runs_with_no_compiler() {
    let project = project("");
    project.run("hipcc app.hip --offload-arch=x86-64 -o finished; hipcc app.hip -o portable");
    let bare = "mkdir -p bare; export ROSEHIP_PREFIX=bare";
    assert_eq!(project.run(&format!("{bare}; ./finished")), ANSWERED);
    let message = project.refuse(&format!("{bare}; ./portable"));
    assert!(message.contains("rosehip-compiler"), "{message}");
}

#[test]
fn the_cache_survives_crowds_damage_and_having_nowhere_to_live() {
    let project = project("");
    project.run("hipcc app.hip -o app");
    let run = |script: &str| project.run(&format!("export XDG_CACHE_HOME=$PWD/c\n{script}"));
    assert_eq!(run("for i in {1..16}; do ./app & done; wait"), ANSWERED.repeat(16));
    assert_eq!(run("find c -type f | wc -l"), "1\n");
    assert_eq!(run("truncate -s 1000 c/rosehip/*/*; ./app"), ANSWERED);
    // No folder can be made under a file, even by root.
    assert_eq!(run("XDG_CACHE_HOME=$PWD/app TMPDIR=$PWD ./app; test -d rosehip-$UID"), ANSWERED);
    assert_eq!(run("XDG_CACHE_HOME=$PWD/app TMPDIR=$PWD/app ./app"), ANSWERED);
}

#[test]
fn every_part_states_one_version_of_hip() {
    let versions = project("").run(
        "hipconfig --version; echo
         hipcc --version | sed -n 's/^HIP version: //p'
         PKG_CONFIG_PATH=$STAGE/lib/pkgconfig pkg-config --modversion hip
         awk '/define HIP_VERSION_(MAJOR|MINOR|PATCH)/ { print $3 }' \
           $STAGE/include/hip/hip_version.h | paste -s -d .",
    );
    assert_eq!(versions, "7.2.53211-rosehip\n7.2.53211-rosehip\n7.2.53211\n7.2.53211\n");
}

#[test]
fn cmake_enables_the_hip_language() {
    let project = project("project(app HIP)\nadd_executable(app app.hip)");
    assert_eq!(project.run("cmake -B b >log; cmake --build b >log; b/app"), ANSWERED);
}

#[test]
fn cmake_finds_the_packages() {
    let project = project(
        "project(app CXX)
         find_package(hip 6 REQUIRED)
         find_package(hiprtc REQUIRED)
         add_executable(app app.cpp)
         target_link_libraries(app hip::device hiprtc::hiprtc)",
    );
    let output = project.run(
        "cp app.hip app.cpp; CXX=$(hipconfig -l)/clang++ cmake -B b -DGPU_TARGETS='gfx90a;gfx942' >log
         cmake --build b >log; b/app",
    );
    assert!(output.starts_with("42 64 64 gfx90a"), "{output}");
}

#[test]
fn devices_lists_the_cpu() {
    let listing = project("").run("rosehip devices");
    assert!(listing.starts_with("0: ") && listing.contains("x86-64"), "{listing}");
}

#[test]
fn the_doctor_names_what_is_missing() {
    let project = project("");
    assert!(project.run("rosehip doctor").contains("ok: kernel: runs on "));
    assert!(
        project.refuse("ROSEHIP_CLANG=/no/clang rosehip doctor").contains("apt install clang-22")
    );
    assert!(project.refuse("ROSEHIP_PREFIX=. rosehip doctor").contains("rosehip-compiler"));
}
