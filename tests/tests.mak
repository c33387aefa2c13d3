# The test driver, the test programs, and the targets that run them.

# One compiler for C and C++, so that they share the sanitizers' runtime.
CC  = gcc
CXX = g++

HOSTCUDA  = build/hostcuda
SANITIZED = build/hostcuda-sanitized
TESTS     = $(WORK)/tests
HEADERS   = build/src/nv-codec-headers/include
WARNINGS  = -Wall -Werror
SANITIZE  = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1

KERNELS     = $(wildcard cuda/*/*.cu)
FILTER_SRC  = $(wildcard libav*/*.c libavfilter/cuda/*/*.c)
CHECK_SRC   = $(sort $(wildcard tests/check/*.c tests/api/*.c tests/api/families/*.c))
DRIVER_SRC  = $(wildcard tests/hostcuda/*.c)
BENCH_SRC   = $(filter-out %/npp.c,$(sort $(wildcard tests/bench/*.c)))
HARNESS_SRC = $(addprefix tests/check/,check.c encoder.c gif_player.c graph.c picture.c upload.c yunet_model.c)

# ---- The test driver: once as it is, and once under the sanitizers.

DRIVER_FLAGS = -O2 -fPIC -fvisibility=hidden -MMD -MP $(WARNINGS) -Itests/hostcuda -isystem $(HEADERS)
KERNEL_HOST  = -x c++ -std=c++17 -DHOSTCUDA -Icuda -ffp-contract=off -fno-strict-aliasing -Wno-unknown-pragmas

# $(call driver_rules,DIR,FLAGS)
define driver_rules
$(1)/%.o: cuda/%.cu
	@mkdir -p $$(@D)
	$(CXX) $(KERNEL_HOST) $(DRIVER_FLAGS) $(2) -c -o $$@ $$<
$(1)/%.o: tests/hostcuda/%.c
	@mkdir -p $(1)
	$(CC) $(DRIVER_FLAGS) $(2) -c -o $$@ $$<
$(1)/stubs.o: tests/hostcuda/stubs.sh tests/hostcuda/driver.c
	@mkdir -p $(1)
	$$< $(HEADERS)/ffnvcodec/dynlink_loader.h tests/hostcuda/driver.c >$(1)/stubs.c
	$(CC) $(DRIVER_FLAGS) -c -o $$@ $(1)/stubs.c
$(1)/libcuda.so.1: $(patsubst %,$(1)/%.o,stubs $(KERNELS:cuda/%.cu=%) $(basename $(notdir $(DRIVER_SRC))))
	$(CXX) -shared -Wl,-z,nodelete,-soname,libcuda.so.1 $(2) -o $$@ $$^
endef
$(eval $(call driver_rules,$(HOSTCUDA),))
# ASan cannot follow a switch of stacks, so it leaves those alone.
$(eval $(call driver_rules,$(SANITIZED),$(SANITIZE) --param asan-stack=0))
# The scheduler runs at every barrier of every thread, and touches none of the kernels' memory.
$(SANITIZED)/fibers.o: $(HOSTCUDA)/fibers.o
	@mkdir -p $(@D)
	cp $< $@

# The test NVENC works on either driver, and on a GPU.
NVENC = $(HOSTCUDA)/libnvidia-encode.so.1
$(NVENC): $(wildcard tests/nvenc/*)
	@mkdir -p $(@D)
	$(CC) $(filter-out -M%,$(DRIVER_FLAGS)) -shared -o $@ $(filter %.c,$^) -ldl

hostcuda:
	@tools/build/packages.sh install base driver
	@tools/build/codec-headers.sh
	+@$(SUBMAKE) -s $(HOSTCUDA)/libcuda.so.1 $(NVENC)

# ---- Programs linked with the lean FFmpeg. In the sanitized ones, our objects replace its own.

LEAN_CFLAGS = -std=c17 -D_DEFAULT_SOURCE -O2 -MMD -MP $(WARNINGS) -Wno-parentheses -Wno-pointer-sign \
              -I$(LEAN) -I$(TREE) -I$(HEADERS) -iquote tests -Ilibavfilter/cuda -Icuda
LEAN_LIBS   = $(foreach l,avdevice avfilter avformat avcodec swresample swscale,$(LEAN)/lib$(l)/lib$(l).a) \
              $(wildcard $(LEAN)/libpostproc/*.a) $(LEAN)/libavutil/libavutil.a
SYSTEM_LIBS = -lz -lm -ldl -pthread
ORACLES     = lcms2 gif zimg
CHECK_LIBS  = $(LEAN_LIBS) -Wl,--wrap=posix_memalign,--wrap=realloc $(SYSTEM_LIBS)
CHECKED     = $(FILTER_SRC:%.c=$(TESTS)/sanitized/%.o)

$(TESTS)/sanitized/%.o: $(TREE)/%.c
	@mkdir -p $(@D)
	$(CC) $(LEAN_CFLAGS) -DHAVE_AV_CONFIG_H $(SANITIZE) -c -o $@ $<

$(TESTS)/%.o: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(LEAN_CFLAGS) -g1 -c -o $@ $<

$(TESTS)/check-sanitized: $(CHECK_SRC:tests/%.c=$(TESTS)/%.o) $(CHECKED) $(LEAN_LIBS)
	$(CC) $(SANITIZE) -o $@ $(filter %.o,$^) $(CHECK_LIBS) $(ORACLES:%=-l%)

$(TESTS)/ffmpeg-sanitized: $(CHECKED) $(LEAN)/ffmpeg
	$(CC) $(SANITIZE) -o $@ $(CHECKED) $$(find $(LEAN)/fftools -name '*.o' ! -name 'ffprobe*') $(LEAN_LIBS) $(SYSTEM_LIBS)

$(TESTS)/check-plain: $(CHECK_SRC:tests/%.c=$(TESTS)/%.o) $(LEAN_LIBS)
	$(CC) -o $@ $(filter %.o,$^) $(CHECK_LIBS) $(ORACLES:%=-l%) -Wl,-rpath,'$$ORIGIN'

$(TESTS)/bench/bench: $(patsubst tests/%.c,$(TESTS)/%.o,$(BENCH_SRC) $(HARNESS_SRC)) $(LEAN_LIBS)
	$(CC) -o $@ $(filter %.o,$^) $(LEAN_LIBS) $(SYSTEM_LIBS) -lgif -Wl,-rpath,'$$ORIGIN'

samples: lean
	@tools/build/packages.sh install test
	@tools/build/samples.sh build/samples $(LEAN)/ffmpeg

# ---- Running. TEST is a pattern of names, and GEN=1 records checksums.

test: samples
	+@$(MAKE) -s hostcuda
	@tools/build/packages.sh install clang fuzz
	@echo "Building the tests"
	+@$(SUBMAKE) -s $(SANITIZED)/libcuda.so.1 $(TESTS)/check-sanitized $(TESTS)/ffmpeg-sanitized
	@DRIVER=$(SANITIZED) NVENC=$(HOSTCUDA) CHECK=$(TESTS)/check-sanitized FFMPEG=$(TESTS)/ffmpeg-sanitized \
	    LEAN=$(LEAN) TREE=$(TREE) SAMPLES=build/samples tests/run.sh '$(TEST)'

test-long:
	+@CHECK_ROUNDS=20 CHECK_SEED=$$(date +%s) HOSTCUDA_SEED=$$(date +%s) TEST_TIMEOUT=7200 $(MAKE) test

# What the GPU suite and the benchmark need, small enough to take to another machine.
kit: samples
	+@$(SUBMAKE) -s $(TESTS)/check-plain $(TESTS)/bench/bench $(NVENC)
	@mkdir -p build/kit/samples build/kit/nvenc
	@cp $(NVENC) build/kit/nvenc
	@for f in $(LEAN)/ffmpeg $(LEAN)/ffprobe $(TESTS)/bench/bench; do strip -o build/kit/$${f##*/} $$f; done
	@strip -o build/kit/check $(TESTS)/check-plain
	@ldd $(TESTS)/check-plain | awk '$(foreach l,$(ORACLES),/lib$(l)\./ ||) 0 { print $$3 }' | xargs -I{} cp -uL {} build/kit
	@cp -ru build/samples/. build/kit/samples

# With KIT=DIR these build nothing.
KIT_DIR = $(or $(KIT),build/kit)

test-gpu: $(if $(KIT),,kit)
	@CHECK=$(KIT_DIR)/check FFMPEG=$(KIT_DIR)/ffmpeg LEAN=$(KIT_DIR) NVENC=$(KIT_DIR)/nvenc \
	    SAMPLES=$(KIT_DIR)/samples tests/run.sh '$(TEST)'

bench: $(if $(KIT),,kit)
	@tests/bench/run.sh $(KIT_DIR) '$(BENCH)'

# ---- Other releases and compilers.

compile: configure-lean
	+$(SUBMAKE) -s -C $(LEAN) CUDA_FILTERS_CFLAGS=-Werror $(patsubst libavfilter/cuda/gif/%,libavcodec/cuda/gif/%,$(FILTER_SRC:.c=.o))

compile-releases:
	+@for release in $(RELEASES); do for fixes in 1 0; do \
	    $(MAKE) -s compile FFMPEG=$$release FIXES=$$fixes || exit; \
	done; done

test-matrix:
	+@for release in $(RELEASES); do for compiler in clang nvcc; do \
	    echo "FFmpeg $$release with $$compiler"; \
	    $(MAKE) -s $(or $(SUITE),test) FFMPEG=$$release COMPILER=$$compiler || exit; \
	done; done

# FFmpeg's own filter tests that need no samples, on the full build.
test-stock: all
	+$(SUBMAKE) -C $(FULL) $$($(MAKE) -sC $(FULL) fate-list | grep '^fate-filter-' | grep -v filter-cuda)

# ---- Beyond CI.

fuzz: lean
	@tools/build/packages.sh install clang fuzz test
	+@$(SUBMAKE) -s $(TESTS)/check-plain
	CHECK=$(TESTS)/check-plain tests/fuzz/run.sh $(TREE) $(LEAN) build/fuzz -max_total_time=$(or $(SECONDS),300)

test-slurm: lean
	+@$(MAKE) -s hostcuda
	@tools/build/packages.sh install slurm
	tests/system/slurm.sh $(LEAN)/ffmpeg

test-cameras: samples
	+@$(MAKE) -s hostcuda
	tests/system/cameras.sh $(LEAN)/ffmpeg $(LEAN)/ffprobe

test-browser: samples
	+@$(SUBMAKE) -s $(TESTS)/check-plain
	@tools/build/packages.sh install browser
	tests/system/browser.sh $(LEAN)/ffmpeg $(TESTS)/check-plain

test-series: export-patches
	@tools/build/codec-headers.sh
	@tests/system/series.sh $(TREE) build/patches $(LEAN_FLAGS)

test-dist: dist
	+@$(MAKE) -s hostcuda
	@set -- build/$(SOURCE_NAME)-clang/dist/ffmpeg-cuda-filters-*/bin/ffmpeg && \
	    DRIVER=$(HOSTCUDA) NVENC=$(HOSTCUDA) CHECK=$(TESTS)/check-plain FFMPEG=$$1 LEAN=$(LEAN) SAMPLES=build/samples tests/run.sh cli-dist_

test-bare: dist
	+@$(MAKE) -s hostcuda
	@tools/build/packages.sh install bare
	tests/system/bare.sh

test-container: dist
	+@$(MAKE) -s hostcuda
	@tools/build/packages.sh install bare container
	tests/system/container.sh

.PHONY: hostcuda samples test test-long kit test-gpu bench compile compile-releases test-matrix \
        test-stock fuzz test-slurm test-cameras test-browser test-series test-dist test-bare test-container

# A family's own targets.
include $(filter-out tests/tests.mak,$(wildcard tests/*.mak))

-include $(wildcard $(foreach d,$(HOSTCUDA) $(SANITIZED),$(d)/*.d $(d)/*/*.d) $(TESTS)/*/*.d $(TESTS)/api/*/*.d $(CHECKED:.o=.d))
