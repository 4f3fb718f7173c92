//! hipcc and `rosehip`, used from a shell.

use rosehip_tests::{ANSWER, ANSWERED, MAIN, Project};

fn project() -> Project {
    Project::with(&[("app.hip", &format!("{MAIN}{ANSWER}")), ("main.hip", MAIN)])
}

#[test]
fn a_program_builds_and_finds_the_library_by_itself() {
    assert_eq!(project().run("cp app.hip app.cu; hipcc app.cu; ./a.out"), ANSWERED);
}

#[test]
fn run_passes_options_arguments_and_the_status_along() {
    let source = "#include <cstdio>\nint main(int n, char** a) { puts(a[n - 1]); return STATUS; }";
    let project = Project::with(&[("a.cpp", source)]);
    let outcome = project.attempt("TMPDIR=$PWD rosehip run a.cpp -DSTATUS=7 -- -o 'x y'");
    assert_eq!((outcome.status, &*outcome.out), (Some(7), "x y\n"));
    assert_eq!(project.run("ls -A"), "a.cpp\n");
}

#[test]
fn a_wide_architecture_gives_wide_warps() {
    let output = project().run("rosehip run app.hip --offload-arch=gfx942:xnack- -g -O0");
    assert!(output.starts_with("42 64 64 gfx942"), "{output}");
}

#[test]
fn objects_archives_and_c_from_other_compilers_link() {
    let project = Project::with(&[
        (
            "host.cpp",
            "#include <hip/hip_runtime.h>\nint count() { int n = 0; (void)hipGetDeviceCount(&n); return n; }",
        ),
        ("plain.c", "#include <hip/hip_runtime_api.h>\nint new(void) { return hipInit(0); }"),
        ("app.cc", "int count();\nint main() { return count() != 1; }"),
    ]);
    project.run(
        "g++ -c -Wall -Wextra $(hipconfig --cpp_config) host.cpp; ar rc libhost.a host.o
         hipcc -c plain.c; hipcc app.cc plain.o -L . -lhost -o app; ./app",
    );
}

#[test]
fn relocatable_device_code_links_across_objects_and_libraries() {
    let project = project();
    project.run(&format!("echo '{ANSWER}' > answer.hip; hipcc -fgpu-rdc -c main.hip answer.hip"));
    let links = [
        "hipcc -fgpu-rdc main.o answer.o",
        "ar rc liba.a answer.o; hipcc -fgpu-rdc --hip-link main.o -L. -la -la",
        "ar rcT thin.a answer.o; hipcc -fgpu-rdc main.o thin.a",
        "ld -r main.o answer.o -o both.o; hipcc -fgpu-rdc both.o",
        "hipcc -fgpu-rdc --emit-static-lib main.o answer.o -o all.a
         g++ all.a $(PKG_CONFIG_PATH=$STAGE/lib/pkgconfig pkg-config --libs hip)",
    ];
    for link in links {
        assert_eq!(project.run(&format!("rm -f a.out; {link}; ./a.out")), ANSWERED);
    }
    assert!(project.refuse("hipcc -fgpu-rdc main.o").contains("answer"));
    let mixed = project.refuse("hipcc -fgpu-rdc --offload-arch=gfx90a main.o answer.hip");
    assert!(mixed.contains("warps of 32 (gfx1030) and of 64 (gfx90a)"), "{mixed}");
}

#[test]
fn each_diagnostic_is_shown_once() {
    let source = "#warning both\n#ifdef __HIP_DEVICE_COMPILE__\n#warning device\n#else\n#warning host\n#endif\n";
    let project = Project::with(&[("warn.hip", source), ("bad.hip", "int x = nothing;")]);
    let warnings = project.attempt("hipcc -c warn.hip").err;
    for side in ["both", "device", "host"] {
        assert_eq!(warnings.matches(&format!("warning: {side}")).count(), 1, "{warnings}");
    }
    let errors = project.refuse("hipcc bad.hip");
    assert!(errors.starts_with("bad.hip:1:9: error"), "{errors}");
    assert_eq!(errors.matches("error").count(), 1, "{errors}");
    project.run("test ! -e a.out");
}

#[test]
fn bad_commands_say_what_is_wrong_and_change_nothing() {
    let project = project();
    let refusals = [
        ("hipcc", "no input files"),
        ("hipcc missing.hip", "missing.hip"),
        ("hipcc @missing.rsp", "cannot read missing.rsp"),
        ("hipcc app.hip --offload-arch=z80", "unknown architecture \"z80\""),
        ("hipcc app.hip --offload-arch=gfx1", "gfx1"),
        ("hipcc app.hip -o", "-o needs a value"),
        ("hipcc -c app.hip main.hip -o both.o", "exactly one source"),
        ("hipcc --genco app.hip -o ./app.hip", "is a source file"),
        ("hipcc -c main.hip", "answer"),
        ("ROSEHIP_CLANG=/no/clang hipcc app.hip", "install clang 22"),
    ];
    for (command, reason) in refusals {
        let message = project.refuse(command);
        assert!(message.contains(reason), "{command}: {message}");
    }
    assert_eq!(project.run("ls; tail -n 1 app.hip"), format!("app.hip\nmain.hip\n{ANSWER}"));
}

#[test]
fn dependencies_and_preprocessing_cover_both_passes() {
    let source =
        "#ifdef __HIP_DEVICE_COMPILE__\n#include \"d.h\"\n#else\n#include \"h.h\"\n#endif\n";
    let project = Project::with(&[("a.hip", source), ("d.h", "int in_d;"), ("h.h", "int in_h;")]);
    for command in ["hipcc -MMD -c a.hip; cat a.d", "hipcc -MM a.hip"] {
        let rules = project.run(command);
        assert!(rules.starts_with("a.o: a.hip"), "{rules}");
        assert!(rules.contains(" d.h") && rules.contains(" h.h"), "{rules}");
    }
    assert_eq!(project.run("hipcc -E a.hip | grep in_.\\;"), "int in_d;\nint in_h;\n");
}

#[test]
fn odd_paths_windows_text_and_response_files_work() {
    let source = format!("\u{feff}{MAIN}{ANSWER}").replace('\n', "\r\n");
    let options = "\"my $(app), \\\"x\\\".hip\"\r\n-fgpu-rdc -o app\r\n";
    let project = Project::with(&[("my $(app), \"x\".hip", &source), ("options", options)]);
    let script = "mkdir 'tmp \"1\"'; TMPDIR=$PWD/'tmp \"1\"' hipcc @options; ./app";
    assert_eq!(project.run(script), ANSWERED);
}

#[test]
fn the_demo_writes_a_picture() {
    let script = "rosehip run $CHECKOUT/examples/reaction_diffusion.hip -- a.png 1 >log
                  head -c 4 a.png | tail -c 3";
    assert_eq!(Project::with(&[]).run(script), "PNG");
}
