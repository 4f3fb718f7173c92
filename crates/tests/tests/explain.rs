//! `rosehip explain`, and through it the choices that make kernels fast on the CPU.

use rosehip_tests::Project;

/// What `rosehip explain` says of one kernel, whose body starts on line 4.
fn explain(block: &str, body: &str) -> String {
    let source = format!(
        "#include <hip/hip_runtime.h>
         __global__ void kernel(float* out, const float* in, int* index, int n) {{
           const int i = blockIdx.x * blockDim.x + threadIdx.x;
           {body}
         }}"
    );
    let script = format!("ROSEHIP_CPU_ISA=x86-64 rosehip explain --block {block} k.hip");
    Project::with(&[("k.hip", &source)]).run(&script)
}

#[test]
fn slow_operations_are_named_by_line() {
    let report = explain("256", "out[i] = sinf(in[index[i]]) + cosf(in[i]);\nprintf(\"%d\", i);");
    assert!(report.starts_with("kernel(float*, float const*, int*, int)\n"), "{report}");
    let remarks: Vec<&str> = report.lines().filter_map(|it| it.strip_prefix("  k.hip:")).collect();
    assert!(remarks[0].starts_with("4: gather") && remarks[1].starts_with("5: scalar call"));
    assert_eq!(remarks.len(), 2, "{report}");
}

#[test]
fn clamped_strided_and_wrapped_indices_need_no_gather() {
    let body = "out[i] = in[min(max(i - 1, 0), n)] + in[i % n] + in[2 * i] + in[i ^ 3];";
    let report = explain("256", body);
    assert!(report.contains("fast path") && !report.contains("k.hip:"), "{report}");
}

#[test]
fn narrow_blocks_share_a_gang() {
    assert!(explain("2", "out[i] = in[i];").contains("across 8 blocks"));
}

#[test]
fn the_general_path_comes_with_its_reason() {
    let report = explain("64", "while (atomicAdd(index, 0) < i) {}");
    assert!(report.contains("general path") && report.contains("may wait"), "{report}");
}

#[test]
fn a_bad_block_or_a_file_with_no_kernels_is_refused() {
    let project = Project::with(&[("k.hip", "int unused;")]);
    let usage = project.attempt("rosehip explain --block 64,64 k.hip");
    assert!(usage.status == Some(2) && usage.err.contains("1024 threads"), "{}", usage.err);
    assert!(project.refuse("rosehip explain k.hip").contains("has no kernels"));
}
