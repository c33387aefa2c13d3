# The kernels, assembled for the cards that the tests do not run on.

# The last release that knows both the oldest and the newest of these.
PTXAS_VERSION = 12.9.86
PTXAS_DIR     = build/ptxas-$(PTXAS_VERSION)
PTXAS         = $(PTXAS_DIR)/nvidia/cuda_nvcc/bin/ptxas
CARDS         = sm_61 sm_75 sm_86 sm_89 sm_120

$(PTXAS):
	@tools/build/packages.sh install pip
	python3 -m pip -q install --no-deps --upgrade --target $(PTXAS_DIR) nvidia-cuda-nvcc-cu12==$(PTXAS_VERSION)

test-ptx: lean $(PTXAS)
	@tools/build/assemble.sh $(PTXAS) '$(CARDS)' $(KERNELS:cuda/%.cu=$(LEAN)/libavfilter/cuda/kernels/%.ptx)

.PHONY: test-ptx
