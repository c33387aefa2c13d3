# How the folders here and under kernels/ are built, for any library that uses them.
ifndef CUDA_DIR

CUDA_DIR     := $(SRC_PATH)/libavfilter/cuda
CUDA_SOURCES := $(patsubst $(CUDA_DIR)/%.cu,%,$(wildcard $(CUDA_DIR)/kernels/*/*.cu))
CUDA_PTX     := $(CUDA_SOURCES:%=libavfilter/cuda/%.ptx)

# A folder's host and device headers share one name space. CUDA_FILTERS_CFLAGS is the user's, such as -Werror.
CUDA_CFLAGS = -I$(CUDA_DIR) -I$(CUDA_DIR)/kernels $(CUDA_FILTERS_CFLAGS)

# $(call cuda_modules,kernels/FOLDER/FILE): a module for each KERNEL() in a .cu file.
cuda_modules = $(shell sed -n 's|^KERNEL.\([a-z0-9_]*\),.*|$(dir $(1))cuda_\1.ptx|p' $(CUDA_DIR)/$(1).cu)
$(foreach file,$(CUDA_SOURCES),$(eval CUDA_MODULES += $(call cuda_modules,$(file))))
CUDA_MODULES := $(CUDA_MODULES)

CUDA_HOST := $(patsubst $(CUDA_DIR)/%.c,%.o,$(wildcard $(CUDA_DIR)/*/*.c))

# $(call cuda_objects,FOLDER...): their host code and kernels, relative to libavfilter.
cuda_objects = $(addprefix cuda/,$(filter $(foreach folder,$(1),$(folder)/% kernels/$(folder)/%),$(CUDA_HOST) $(CUDA_MODULES:=.o)))

$(CUDA_HOST:%=libavfilter/cuda/%): CFLAGS += $(CUDA_CFLAGS)

include $(CUDA_DIR)/kernels/flags.mak

# FFmpeg's PTX rule tracks no headers, and its flags are for older GPUs than ours.
CUDA_PTX_FLAGS = -I$(CUDA_DIR)/kernels -MMD -MP -MT $@ -MF $@.d
$(CUDA_PTX): $(CUDA_DIR)/rules.mak $(CUDA_DIR)/kernels/flags.mak | $(sort $(dir $(CUDA_PTX)))
OUTDIRS += $(dir $(CUDA_PTX))
ifdef CONFIG_CUDA_NVCC
CUDA_USER_FLAGS := $(filter-out -std=%,$(subst _60,_61,$(NVCCFLAGS)))
$(CUDA_PTX): NVCCFLAGS = $(CUDA_USER_FLAGS) $(KERNEL_FLAGS_nvcc) $(CUDA_PTX_FLAGS)
else
$(CUDA_PTX): NVCCFLAGS = $(KERNEL_FLAGS_clang) $(filter -Werror,$(CUDA_FILTERS_CFLAGS)) $(CUDA_PTX_FLAGS)
endif
-include $(wildcard $(CUDA_PTX:=.d))

# The driver compiles a whole module when it is loaded. So each kernel is a module: its
# file's PTX without the other entries. A job then waits only for the kernels that it runs.
define CUDA_SPLIT_RULE
$(addprefix libavfilter/cuda/,$(call cuda_modules,$(1))): libavfilter/cuda/$(dir $(1))cuda_%.ptx: libavfilter/cuda/$(1).ptx
	$$(Q)awk '/\.entry / { other = !/ $$*[(]/ } !other; /^}/ { other = 0 }' $$< >$$@
endef
$(foreach file,$(CUDA_SOURCES),$(eval $(call CUDA_SPLIT_RULE,$(file))))

# Modules are embedded as text, which the driver takes as it is.
$(CUDA_MODULES:%=libavfilter/cuda/%.c): %.ptx.c: %.ptx $(BIN2CEXE)
	$(BIN2C) $< $@ $(notdir $*)_ptx

clean::
	$(RM) $(CLEANSUFFIXES:%=libavfilter/cuda/*/%) $(CLEANSUFFIXES:%=libavfilter/cuda/kernels/*/%)

endif
