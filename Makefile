# make            builds rosehip and stages it in target/prefix (PROFILE=dev builds faster)
# make demo       builds and runs an example, which writes a picture
# make test       runs every test; FILTER=word runs the HIP cases whose name has that word
# make install    copies the staged tree to PREFIX
# make dist       packs it in target/dist, as a tarball and a Debian package
# make lint       checks formatting and runs clippy
# make bench      times kernels against other runtimes

PREFIX ?= /usr/local
PROFILE ?= release

STAGE := target/prefix
HIPCC := $(STAGE)/bin/hipcc
COMPILER := $(STAGE)/libexec/rosehip/rosehip-compiler
BUILT := $(or $(CARGO_TARGET_DIR),target)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
# Looked up when a recipe runs, since an earlier one may have installed it.
LLVM = $(shell scripts/dependencies prefix)
# An LLVM that is not the system's, such as conda's, comes with the tools that the tests use.
OTHER_LLVM = LLVM_SYS_221_PREFIX='$(LLVM)' LIBCLANG_PATH='$(LLVM)/lib' \
  PATH="$$PATH":'$(LLVM)/bin:$(LLVM)/libexec/llvm'
CARGO = $(if $(shell command -v llvm-config-22),,$(OTHER_LLVM)) cargo

.PHONY: all install dist demo test lint clean needs-build needs-check
.DELETE_ON_ERROR:

all: needs-build
	$(CARGO) build --profile $(PROFILE)
	@scripts/stage '$(BUILT)' $(STAGE) '$(LLVM)'

# Targets of their own, because make expands a whole recipe before it runs the first line.
needs-check: needs-build
needs-build needs-check:
	@scripts/dependencies $(@:needs-%=%)

# What depends on these is rebuilt only when staging has changed them.
$(HIPCC) $(COMPILER): all ;

# The prefix reaches the shell through the environment, so that any path stays a path.
install: export DESTINATION = $(DESTDIR)$(PREFIX)
install: all
	@case $$DESTINATION in '~/'*) DESTINATION=$$HOME/$${DESTINATION#??} ;; esac && \
	  mkdir -p "$$DESTINATION" && \
	  cp -RP --preserve=timestamps --remove-destination $(STAGE)/. "$$DESTINATION" && \
	  echo "Installed. Put $$DESTINATION/bin on your PATH."

dist: all
	scripts/package $(STAGE) target/dist

demo: all
	$(STAGE)/bin/rosehip run examples/reaction_diffusion.hip -- target/demo.png

test: needs-check test-programs
	MAKEFLAGS= $(CARGO) test --profile $(PROFILE) --workspace --no-fail-fast -- $(FILTER)

lint: needs-check
	cargo fmt --all --check
	$(CARGO) clippy --workspace --all-targets -- -D warnings
	git ls-files -z '*.h' '*.hpp' '*.hip' '*.c' '*.cc' '*.cpp' | \
	  xargs -0 '$(LLVM)/bin/clang-format' --dry-run -Werror

clean:
	rm -rf target

include tests/programs.mk
include $(wildcard bench/*.mk crates/*/*.mk)
