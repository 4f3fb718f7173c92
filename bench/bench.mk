# make bench   ROWS=regex RUNNERS=a,b SIZES=small,large,huge ROUNDS=n; see docs/performance.md
# PEERS is where Intel's OpenCL runtime and PoCL are, or are to be installed.

PEERS ?= target/peers
RUNNERS ?= rosehip,intel,pocl,libc
SIZES ?= small,large
ROUNDS ?= 1
NVCC ?= nvcc

BENCH := target/bench
BENCH_FLAGS := -std=c++17 -O2 -Wall -Werror
BENCH_HEADERS := $(wildcard bench/*.h bench/rows/*.h bench/runtimes/*.h)
BENCH_ROWS := $(patsubst bench/%.cc,$(BENCH)/%.o,$(wildcard bench/rows/*.cc))
BENCH_GPU_SOURCES := $(wildcard bench/*/*.hip)
BENCH_USES_OPENCL := $(findstring intel,$(RUNNERS))$(findstring pocl,$(RUNNERS))

.PHONY: bench

bench: export BENCH_ROW_PATTERN = $(value ROWS)
bench: $(BENCH)/compare $(BENCH)/run-hip $(BENCH)/run-libc \
       $(if $(BENCH_USES_OPENCL),$(BENCH)/run-opencl) \
       $(if $(findstring cuda,$(RUNNERS)),$(BENCH)/run-cuda)
	@$< --rows "$$BENCH_ROW_PATTERN" --runners '$(RUNNERS)' --sizes '$(SIZES)' \
	  --rounds '$(ROUNDS)' --peers '$(abspath $(PEERS))'

# Each peer has a prefix of its own: in a shared one, PoCL holds Intel's runtime to an old version.
$(PEERS)/intel/conda-meta: PACKAGES := intel-opencl-rt ocl-icd opencl-headers
$(PEERS)/pocl/conda-meta: PACKAGES := pocl-cpu
$(PEERS)/%/conda-meta:
	@command -v micromamba >/dev/null || { \
	  echo "The peers come from conda-forge: install micromamba, or give RUNNERS=rosehip." >&2; \
	  exit 1; }
	micromamba create -y -q -p '$(abspath $(@D))' --override-channels -c conda-forge $(PACKAGES)

$(BENCH)/%.o: bench/%.cc $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(CXX) $(BENCH_FLAGS) -c $< -o $@

$(BENCH)/%.hip.o: bench/%.hip $(BENCH_HEADERS) $(wildcard bench/kernels/*.h) $(HIPCC) $(COMPILER)
	@mkdir -p $(@D)
	$(HIPCC) $(BENCH_FLAGS) -O3 -c $< -o $@

$(BENCH)/compare: $(BENCH)/compare.o
	$(CXX) $^ -o $@

$(BENCH)/run-hip: $(BENCH_ROWS) $(BENCH_GPU_SOURCES:bench/%=$(BENCH)/%.o)
	$(HIPCC) $^ -o $@

$(BENCH)/run-libc: $(BENCH_ROWS) $(BENCH)/runtimes/libc.o
	$(CXX) $^ -o $@

$(BENCH)/run-opencl: bench/runtimes/opencl.cc $(BENCH_ROWS) \
                     | $(PEERS)/intel/conda-meta $(PEERS)/pocl/conda-meta
	$(CXX) $(BENCH_FLAGS) -isystem '$(PEERS)/intel/include' $^ -o $@ \
	  '$(PEERS)/intel/lib/libOpenCL.so' -Wl,-rpath,'$(abspath $(PEERS))/intel/lib'

$(BENCH)/run-cuda: $(BENCH_ROWS) $(BENCH_GPU_SOURCES) $(wildcard bench/kernels/*.h)
	@mkdir -p $(BENCH)/cuda
	$(NVCC) -std=c++17 -O3 $(NVCC_FLAGS) -x cu -c -odir $(BENCH)/cuda $(BENCH_GPU_SOURCES)
	$(NVCC) $(NVCC_FLAGS) $(BENCH_ROWS) $(BENCH)/cuda/*.o -o $@
