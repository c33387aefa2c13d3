# The CUDA filters' cases, for FFmpeg's own "make fate-filter-cuda". They need a
# GPU or the test driver, so they are part of "make fate-hw", not "make fate".
#
# Each line of the .txt files is a name, a filter graph and any output options. The checksums are the same on
# the test driver and on every GPU. Lab, curves and metrics have a tolerance, so their cases end where the result
# is exact, or let an exact frame pass only if its figure lies between two limits.
# Cases with float frames are left out of an FFmpeg that has none.

CUDA_CASE_FILES = /dev/null $(wildcard $(SRC_PATH)/tests/fate/filter-cuda-*.txt)
CUDA_UNSUPPORTED := $(shell grep -q GBRAPF32 $(SRC_PATH)/libavutil/hwcontext_cuda.c || echo '/pf32/d;')
FATE_FILTER_CUDA := $(shell sed -n '$(CUDA_UNSUPPORTED)s/^\([a-z][^ ]*\) .*/fate-filter-cuda-\1/p' $(CUDA_CASE_FILES))

$(FATE_FILTER_CUDA): CMD = framecrc -init_hw_device cuda \
    -lavfi $(shell sed -n 's/^$(@:fate-filter-cuda-%=%)  *\([^ ]*\)/"\1"/p' $(CUDA_CASE_FILES))
$(FATE_FILTER_CUDA): ffmpeg$(PROGSSUF)$(EXESUF)

FATE_HW-yes += $(FATE_FILTER_CUDA)
fate-filter-cuda: $(FATE_FILTER_CUDA)
