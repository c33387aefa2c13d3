# The GIF encoder's objects, included by libavcodec/Makefile.

include $(SRC_PATH)/libavfilter/cuda/rules.mak

cuda_encoder = $(1)_cuda.o $(call cuda_objects,core $(2))

OBJS-$(CONFIG_GIF_CUDA_ENCODER) += $(call cuda_encoder,gif,colour palette gif)

# libavcodec cannot call into libavfilter, so it compiles the same sources for itself.
libavcodec/cuda/%.o: libavfilter/cuda/%.c
	$(COMPILE_C)

libavcodec/gif_cuda.o $(CUDA_HOST:%=libavcodec/cuda/%): CFLAGS += $(CUDA_CFLAGS)

clean::
	$(RM) $(CLEANSUFFIXES:%=libavcodec/cuda/*/%) $(CLEANSUFFIXES:%=libavcodec/cuda/kernels/*/%)
