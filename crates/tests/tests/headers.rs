//! The host API's headers under ordinary compilers.

use rosehip_tests::{Project, checkout};

const USES: &str = "
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
int use(hipDeviceProp_t* properties, float** data, hipStream_t stream) {
  hipExtent extent = make_hipExtent(1, 2, 3);
#ifdef __cplusplus
  static_assert(hipCreateChannelDesc<ushort4>().w == 16, \"a channel for each member\");
  static_assert(dim3(4).z == 1, \"sides default to one\");
  if (hipMalloc(data, 4) || hipMemcpyFromSymbol(*data, extent, 4)) return 1;
#endif
  return hipGetDeviceProperties(properties, 0) + hipMemsetAsync(*data, 0, extent.width, stream);
}
";

#[test]
fn the_host_api_is_clean_c_and_cpp() {
    let project = Project::with(&[("uses.c", USES)]);
    let include = checkout("include");
    for compiler in
        ["cc -std=c99", "c++ -std=c++11 -x c++", "hipcc -x c", "hipcc -std=c++20 -x c++"]
    {
        for (flag, fill) in
            [("", "Async\n"), ("-DHIP_API_PER_THREAD_DEFAULT_STREAM", "Async_spt\n")]
        {
            let flags = format!("{flag} -Wall -Wextra -Werror -I'{}'", include.display());
            let symbols = project.run(&format!("{compiler} {flags} -c uses.c && nm -u uses.o"));
            assert!(symbols.contains("hipGetDevicePropertiesR0600\n"), "{compiler}: {symbols}");
            assert!(symbols.contains(&format!("hipMemset{fill}")), "{compiler}: {symbols}");
        }
    }
}
