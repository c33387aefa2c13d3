# ssimulacra2_cuda beside libjxl's tool.

bench-ssimulacra2: samples
	@tests/metrics/libjxl.sh $(LEAN)/ffmpeg build/samples $(or $(TOOL),ssimulacra2)

.PHONY: bench-ssimulacra2
