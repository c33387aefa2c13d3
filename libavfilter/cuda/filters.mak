# The CUDA filters' objects and rules, included by libavfilter/Makefile.

CUDA_CORE    = cuda/device.o cuda/filter.o cuda/image.o cuda/load_helper.o framesync.o
CUDA_BOXBLUR = $(CUDA_CORE) cuda/blur.o cuda/kernels/boxblur.ptx.o
CUDA_LAB     = $(CUDA_CORE) cuda/colour.o cuda/lab.o colorspace.o
CUDA_PALETTE = $(CUDA_CORE) cuda/colour.o cuda/oklab.o cuda/quantizer.o cuda/rgb.o palette.o \
               cuda/kernels/quantize.ptx.o cuda/kernels/rgb.ptx.o

OBJS-$(CONFIG_BOXBLUR_CUDA_FILTER)     += vf_boxblur_cuda.o $(CUDA_BOXBLUR)
OBJS-$(CONFIG_BOXBLUR_ROW_CUDA_FILTER) += vf_boxblur_cuda.o $(CUDA_BOXBLUR)
OBJS-$(CONFIG_DELTAE_CUDA_FILTER)      += vf_deltae_cuda.o $(CUDA_LAB) cuda/stats_file.o \
                                          cuda/kernels/deltae.ptx.o
OBJS-$(CONFIG_DITHER_CUDA_FILTER)      += vf_dither_cuda.o $(CUDA_PALETTE) cuda/depth.o \
                                          cuda/ditherer.o cuda/palette_auto.o \
                                          cuda/palette_text.o cuda/palette_tree.o \
                                          cuda/threshold_map.o cuda/kernels/depth.ptx.o \
                                          cuda/kernels/diffuse.ptx.o cuda/kernels/diffuse_wide.ptx.o \
                                          cuda/kernels/nearest.ptx.o cuda/kernels/plan.ptx.o
OBJS-$(CONFIG_FRAMEDIFF_CUDA_FILTER)   += vf_framediff_cuda.o $(CUDA_CORE) cuda/colour.o \
                                          cuda/differ.o cuda/diff_report.o cuda/rectangles.o \
                                          cuda/stats_file.o \
                                          cuda/kernels/framediff.ptx.o \
                                          cuda/kernels/regions.ptx.o
OBJS-$(CONFIG_LAB2RGB_CUDA_FILTER)     += vf_lab2rgb_cuda.o $(CUDA_LAB) cuda/kernels/lab2rgb.ptx.o
OBJS-$(CONFIG_PALETTEGEN_CUDA_FILTER)  += vf_palettegen_cuda.o $(CUDA_PALETTE)
OBJS-$(CONFIG_RGB2LAB_CUDA_FILTER)     += vf_rgb2lab_cuda.o $(CUDA_LAB) cuda/kernels/rgb2lab.ptx.o

include $(SRC_PATH)/libavfilter/cuda/kernels/flags.mak

CUDA_KERNEL_DIR = $(SRC_PATH)/libavfilter/cuda/kernels
CUDA_PTX        = $(patsubst $(SRC_PATH)/%.cu,%.ptx,$(wildcard $(CUDA_KERNEL_DIR)/*.cu))

# FFmpeg's PTX rule tracks no headers, and its flags are for older GPUs than ours.
$(CUDA_PTX): $(wildcard $(addprefix $(CUDA_KERNEL_DIR)/,*.h *.cuh *.mak))
ifdef CONFIG_CUDA_NVCC
$(CUDA_PTX): NVCCFLAGS := $(filter-out -std=%,$(subst _60,_61,$(NVCCFLAGS))) $(KERNEL_FLAGS_nvcc)
else
$(CUDA_PTX): NVCCFLAGS := $(KERNEL_FLAGS_clang) $(filter -Werror,$(CUDA_FILTERS_CFLAGS))
endif

# Extra flags for these filters alone, such as -Werror.
$(patsubst $(SRC_PATH)/%.c,%.o,$(wildcard $(SRC_PATH)/libavfilter/cuda/*.c)) \
$(foreach f,boxblur deltae dither framediff lab2rgb palettegen rgb2lab,libavfilter/vf_$(f)_cuda.o): \
    CFLAGS += $(CUDA_FILTERS_CFLAGS)
