# make gpu-bundle packs target/gpu-bundle, which tests and times rosehip on a GPU machine that has
# no Rust and no clang. docs/nvidia.md says how to use it.

BUNDLE := target/gpu-bundle
BUNDLE_PAYLOAD := target/gpu-payload
BUNDLE_LIMIT_KIB := 61440

.PHONY: gpu-bundle
gpu-bundle: all test-programs target/bench/compare target/bench/run-hip $(BUNDLE)/llvm.tar.xz
	rm -rf $(BUNDLE_PAYLOAD)
	mkdir -p $(BUNDLE_PAYLOAD)/libexec/rosehip $(BUNDLE_PAYLOAD)/bin
	cp -RP $(STAGE)/lib target/tests $(BUNDLE_PAYLOAD)
	cp $(STAGE)/bin/rosehip $(BUNDLE_PAYLOAD)/bin
	cp $(COMPILER) $(BUNDLE_PAYLOAD)/libexec/rosehip
	cp -R bench $(BUNDLE_PAYLOAD)
	cp target/bench/compare target/bench/run-hip $(BENCH_ROWS) $(BUNDLE_PAYLOAD)/bench
	find $(BUNDLE_PAYLOAD) -name '*.d' -delete
	strip --strip-debug $(BUNDLE_PAYLOAD)/lib/*.so.7 $(BUNDLE_PAYLOAD)/bin/* $(BUNDLE_PAYLOAD)/libexec/*/*
	tar -C $(BUNDLE_PAYLOAD) -c -I 'xz -2' -f $(BUNDLE)/rosehip.tar.xz .
	install crates/nvidia/run-bundle $(BUNDLE)/run
	test $$(du -sk $(BUNDLE) | cut -f1) -lt $(BUNDLE_LIMIT_KIB)

# What the compiler loads, less the C and C++ run-time libraries. Packed once: it takes minutes.
$(BUNDLE)/llvm.tar.xz: | $(COMPILER)
	mkdir -p $(@D)
	ldd $(COMPILER) | awk '$$2 == "=>" && $$1 !~ /^lib(c|m|gcc_s|stdc\+\+)\.so/ { print $$3 }' | \
	  tar -c -I 'xz --x86 --lzma2=preset=4' -f $@ --dereference --transform 's|.*/||' -P -T -
