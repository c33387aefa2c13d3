# The CUDA filters' objects and rules, included by libavfilter/Makefile.

CUDA_KERNEL_DIR := $(SRC_PATH)/libavfilter/cuda/kernels
CUDA_SOURCES    := $(basename $(notdir $(wildcard $(CUDA_KERNEL_DIR)/*.cu)))
CUDA_PTX        := $(CUDA_SOURCES:%=libavfilter/cuda/kernels/%.ptx)

# $(call cuda_kernels,FILE...): an object for each KERNEL() in these .cu files.
cuda_kernels = $(shell sed -n 's|^KERNEL.\([a-z0-9_]*\),.*|cuda/kernels/cuda_\1.ptx.o|p' $(1:%=$(CUDA_KERNEL_DIR)/%.cu))

CUDA_CORE    := cuda/device.o cuda/filter.o cuda/image.o cuda/load_helper.o framesync.o
CUDA_BOXBLUR := $(CUDA_CORE) cuda/blur.o $(call cuda_kernels,boxblur)
CUDA_LAB     := $(CUDA_CORE) cuda/colour.o cuda/lab.o colorspace.o
CUDA_PALETTE := $(CUDA_CORE) cuda/colour.o cuda/oklab.o cuda/quantizer.o cuda/rgb.o palette.o \
                $(call cuda_kernels,quantize rgb)

OBJS-$(CONFIG_BOXBLUR_CUDA_FILTER)     += vf_boxblur_cuda.o $(CUDA_BOXBLUR)
OBJS-$(CONFIG_BOXBLUR_ROW_CUDA_FILTER) += vf_boxblur_cuda.o $(CUDA_BOXBLUR)
OBJS-$(CONFIG_DELTAE_CUDA_FILTER)      += vf_deltae_cuda.o $(CUDA_LAB) cuda/stats_file.o \
                                          $(call cuda_kernels,deltae)
OBJS-$(CONFIG_DITHER_CUDA_FILTER)      += vf_dither_cuda.o $(CUDA_PALETTE) cuda/depth.o \
                                          cuda/ditherer.o cuda/palette_auto.o \
                                          cuda/palette_text.o cuda/palette_tree.o \
                                          cuda/threshold_map.o \
                                          $(call cuda_kernels,depth diffuse nearest plan)
OBJS-$(CONFIG_FRAMEDIFF_CUDA_FILTER)   += vf_framediff_cuda.o $(CUDA_CORE) cuda/colour.o \
                                          cuda/differ.o cuda/diff_report.o cuda/rectangles.o \
                                          cuda/stats_file.o $(call cuda_kernels,framediff regions)
OBJS-$(CONFIG_LAB2RGB_CUDA_FILTER)     += vf_lab2rgb_cuda.o $(CUDA_LAB) $(call cuda_kernels,lab2rgb)
OBJS-$(CONFIG_PALETTEGEN_CUDA_FILTER)  += vf_palettegen_cuda.o $(CUDA_PALETTE)
OBJS-$(CONFIG_RGB2LAB_CUDA_FILTER)     += vf_rgb2lab_cuda.o $(CUDA_LAB) $(call cuda_kernels,rgb2lab)

include $(CUDA_KERNEL_DIR)/flags.mak

# FFmpeg's PTX rule tracks no headers, and its flags are for older GPUs than ours.
$(CUDA_PTX): $(wildcard $(addprefix $(CUDA_KERNEL_DIR)/,*.h *.cuh *.mak ../*.mak)) | libavfilter/cuda/kernels/
ifdef CONFIG_CUDA_NVCC
$(CUDA_PTX): NVCCFLAGS := $(filter-out -std=%,$(subst _60,_61,$(NVCCFLAGS))) $(KERNEL_FLAGS_nvcc)
else
$(CUDA_PTX): NVCCFLAGS := $(KERNEL_FLAGS_clang) $(filter -Werror,$(CUDA_FILTERS_CFLAGS))
endif

# The driver compiles a whole module when it is loaded. So each kernel is a module: its
# file's PTX without the other entries. A job then waits only for the kernels that it runs.
define CUDA_SPLIT_RULE
$(patsubst %.o,libavfilter/%,$(call cuda_kernels,$(1))): libavfilter/cuda/kernels/cuda_%.ptx: libavfilter/cuda/kernels/$(1).ptx
	$$(Q)awk '/\.entry / { other = !/ $$*[(]/ } !other; /^}/ { other = 0 }' $$< >$$@
endef
$(foreach file,$(CUDA_SOURCES),$(eval $(call CUDA_SPLIT_RULE,$(file))))

# Extra flags for these filters alone, such as -Werror.
$(patsubst $(SRC_PATH)/%.c,%.o,$(wildcard $(SRC_PATH)/libavfilter/cuda/*.c)) \
$(foreach f,boxblur deltae dither framediff lab2rgb palettegen rgb2lab,libavfilter/vf_$(f)_cuda.o): \
    CFLAGS += $(CUDA_FILTERS_CFLAGS)

clean::
	$(RM) $(CLEANSUFFIXES:%=libavfilter/cuda/%) $(CLEANSUFFIXES:%=libavfilter/cuda/kernels/%)
