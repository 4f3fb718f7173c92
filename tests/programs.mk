# Builds each tests/programs/AREA/NAME.hip as target/tests/AREA/NAME, and each
# tests/programs/AREA/modules/NAME.hip as target/tests/AREA/modules/NAME.co.

TEST_PROGRAMS := $(patsubst tests/programs/%.hip,target/tests/%,$(wildcard tests/programs/*/*.hip))
TEST_MODULES := \
  $(patsubst tests/programs/%.hip,target/tests/%.co,$(wildcard tests/programs/*/modules/*.hip))

# Host code is not what these programs test, and takes far longer to build when optimised.
TEST_COMPILE = $(HIPCC) -Wall -Wextra -Xarch_host -O0 -MD -MP -MF $@.d $< -o $@ \
  $(shell sed -n 's|^// FLAGS:||p' $<) $(TEST_FLAGS)

.PHONY: test-programs
test-programs: $(TEST_PROGRAMS) target/tests/run

$(TEST_MODULES): target/tests/%.co: tests/programs/%.hip $(HIPCC) $(COMPILER)
	@mkdir -p $(@D)
	$(TEST_COMPILE) --genco

.SECONDEXPANSION:
PERCENT := %
$(TEST_PROGRAMS): target/tests/%: tests/programs/%.hip $(HIPCC) $(COMPILER) \
    | $$(filter $$(@D)/$$(PERCENT),$(TEST_MODULES))
	@mkdir -p $(@D)
	$(TEST_COMPILE)

target/tests/run: tests/run-prebuilt
	install -D $< $@

-include $(addsuffix .d,$(TEST_PROGRAMS) $(TEST_MODULES))
