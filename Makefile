# FFmpeg with the CUDA filters. docs/building.md describes the targets.

DEFAULT_FFMPEG = 9.0.2
RELEASES       = $(DEFAULT_FFMPEG) 8.1.2 7.1.5
FFMPEG         = $(DEFAULT_FFMPEG)
COMPILER       = clang
FIXES          = 1
CONFIG         = build/config.mak
FLAGS          = build/flags
JOBS          := $(shell nproc)
-include $(CONFIG)

# A tree or tarball of the user's own is known by its name and a hash of its path.
ifeq ($(findstring /,$(FFMPEG)),)
SOURCE_NAME := $(FFMPEG)
else
SOURCE_NAME := $(notdir $(FFMPEG))-$(shell echo '$(abspath $(FFMPEG))' | cksum | cut -d' ' -f1)
endif
# FIXES=0 leaves patches/ out, and has trees of its own.
export FIXES
SOURCE_NAME := $(SOURCE_NAME)$(if $(filter 0,$(FIXES)),-without-fixes)
TREE  = build/src/ffmpeg-$(SOURCE_NAME)
WORK  = build/$(SOURCE_NAME)-$(COMPILER)
FULL  = $(WORK)/full
LEAN  = $(WORK)/lean

# Parallel by default, unless the caller chose a number of jobs.
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

all: configure-full
	+$(SUBMAKE) -C $(FULL)
	mkdir -p build/bin
	cp -f $(FULL)/ffmpeg $(FULL)/ffprobe build/bin

include tools/build/lean.mak
include tests/tests.mak

configure-full:
	@tools/build/packages.sh check base $(COMPILER)
	@tools/build/source.sh $(FFMPEG) $(TREE)
	@mkdir -p build && touch $(FLAGS)
	@xargs -d '\n' -a $(FLAGS) tools/build/configure-ffmpeg.sh $(TREE) $(FULL) $(COMPILER)

source:
	@tools/build/packages.sh install base $(COMPILER)
	@tools/build/source.sh $(FFMPEG) $(TREE)

configure-lean: source
	@tools/build/configure-ffmpeg.sh $(TREE) $(LEAN) $(COMPILER) $(LEAN_FLAGS)

lean: configure-lean
	@echo "Building the lean FFmpeg in $(LEAN)"
	+@$(SUBMAKE) -s -C $(LEAN) CUDA_FILTERS_CFLAGS=-Werror >$(LEAN)/make.log 2>&1 || \
	    { tail -n 40 $(LEAN)/make.log; false; }

# A finished build is not configured again, because sudo may lack the compilers' paths.
install: $(if $(wildcard $(FULL)/ffmpeg),,all)
	+$(SUBMAKE) -C $(FULL) install

dist: samples
	@tools/build/packages.sh install clang asm
	+@$(SUBMAKE) -s $(TESTS)/check-plain
	tools/build/dist.sh $(TREE) build/$(SOURCE_NAME)-clang/dist $(TESTS)/check-plain build/samples

demo: lean
	@tools/docs/demo.sh $(LEAN)/ffmpeg build/demo "$$IN"

gallery: samples models
	@tools/build/packages.sh install gallery
	tools/docs/gallery.sh $(LEAN)/ffmpeg build/samples/astronaut.png $(or $(MODELS),build/models)/yunet.onnx docs

docs: lean
	tools/docs/pages.sh $(LEAN)/ffmpeg docs
	tools/docs/chart.sh <docs/performance.md >docs/performance.svg

lint: configure-lean
	@tools/build/packages.sh install lint driver test
	@$(MAKE) -sC $(LEAN) libavutil/ffversion.h
	@tools/build/lint.sh $(TREE) $(LEAN)

patches:
	tools/build/refresh-patches.sh $(TREE) $(basename $(DEFAULT_FFMPEG))

export-patches: source
	tools/build/export-patches.sh $(TREE) build/patches

# Downloads and the configuration stay.
clean:
	rm -rf $(filter-out build/downloads build/samples $(CONFIG) $(FLAGS),$(wildcard build/*))

distclean:
	rm -rf build

.PHONY: all configure-full source configure-lean lean install dist demo gallery docs lint \
        patches export-patches clean distclean
