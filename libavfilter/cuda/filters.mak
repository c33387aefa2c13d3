# The CUDA filters' objects, included by libavfilter/Makefile. Each filter names the folders that it needs.

include $(SRC_PATH)/libavfilter/cuda/rules.mak

cuda_filter = vf_$(1)_cuda.o $(call cuda_objects,core graph $(2))

OBJS-$(CONFIG_BOXBLUR_CUDA_FILTER)     += $(call cuda_filter,boxblur,colour regions blur)
OBJS-$(CONFIG_BOXBLUR_ROW_CUDA_FILTER) += $(call cuda_filter,boxblur,colour regions blur)
OBJS-$(CONFIG_CONVERT_CUDA_FILTER)     += $(call cuda_filter,convert,colour regions resample) scale_eval.o
OBJS-$(CONFIG_DELTAE_CUDA_FILTER)      += $(call cuda_filter,deltae,colour resample metrics comparison)
OBJS-$(CONFIG_DITHER_CUDA_FILTER)      += $(call cuda_filter,dither,colour palette dither)
OBJS-$(CONFIG_FACEDETECT_CUDA_FILTER)  += $(call cuda_filter,facedetect,colour regions resample shots faces)
OBJS-$(CONFIG_FRAMEDIFF_CUDA_FILTER)   += $(call cuda_filter,framediff,colour regions resample shots motion)
OBJS-$(CONFIG_LAB2RGB_CUDA_FILTER)     += $(call cuda_filter,lab2rgb,colour metrics)
OBJS-$(CONFIG_PALETTEGEN_CUDA_FILTER)  += $(call cuda_filter,palettegen,colour palette)
OBJS-$(CONFIG_REDACT_CUDA_FILTER)      += $(call cuda_filter,redact,colour regions blur)
OBJS-$(CONFIG_RGB2LAB_CUDA_FILTER)     += $(call cuda_filter,rgb2lab,colour metrics)
OBJS-$(CONFIG_SSIMULACRA2_CUDA_FILTER) += $(call cuda_filter,ssimulacra2,colour resample metrics comparison)

$(patsubst $(SRC_PATH)/%.c,%.o,$(shell grep -l '^#include "graph/filter.h"' $(SRC_PATH)/libavfilter/vf_*_cuda.c /dev/null)): \
    CFLAGS += $(CUDA_CFLAGS)
