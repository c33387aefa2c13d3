# The CUDA filters' objects, included by libavfilter/Makefile. Each filter names the folders that it needs.

include $(SRC_PATH)/libavfilter/cuda/rules.mak

cuda_filter = vf_$(1)_cuda.o framesync.o $(call cuda_objects,core graph $(2))

OBJS-$(CONFIG_BOXBLUR_CUDA_FILTER)     += $(call cuda_filter,boxblur,colour regions blur)
OBJS-$(CONFIG_BOXBLUR_ROW_CUDA_FILTER) += $(call cuda_filter,boxblur,colour regions blur)
OBJS-$(CONFIG_CONVERT_CUDA_FILTER)     += $(call cuda_filter,convert,colour resample) scale_eval.o
OBJS-$(CONFIG_DELTAE_CUDA_FILTER)      += $(call cuda_filter,deltae,colour resample metrics)
OBJS-$(CONFIG_DITHER_CUDA_FILTER)      += $(call cuda_filter,dither,colour palette dither)
OBJS-$(CONFIG_FRAMEDIFF_CUDA_FILTER)   += $(call cuda_filter,framediff,colour regions motion) framediff_cuda_queue.o
OBJS-$(CONFIG_LAB2RGB_CUDA_FILTER)     += $(call cuda_filter,lab2rgb,colour metrics)
OBJS-$(CONFIG_PALETTEGEN_CUDA_FILTER)  += $(call cuda_filter,palettegen,colour palette)
OBJS-$(CONFIG_REDACT_CUDA_FILTER)      += $(call cuda_filter,redact,colour regions blur) redact_cuda_list.o redact_cuda_upstream.o
OBJS-$(CONFIG_RGB2LAB_CUDA_FILTER)     += $(call cuda_filter,rgb2lab,colour metrics)

$(addprefix libavfilter/,$(filter vf_%,$(shell sed -n 's/^OBJS.*cuda_filter,\([a-z0-9_]*\),.*/vf_\1_cuda.o/p' $(CUDA_DIR)/filters.mak)) framediff_cuda_queue.o redact_cuda_list.o redact_cuda_upstream.o): \
    CFLAGS += $(CUDA_CFLAGS)
