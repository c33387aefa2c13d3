# gif_cuda's sizes beside other encoders'. It needs a GPU.
JUDGE = build/ssimulacra2/bin/python

build/ssimulacra2/bin/python:
	python3 -m venv build/ssimulacra2
	build/ssimulacra2/bin/pip -q install ssimulacra2==0.3.0 || { rm -rf build/ssimulacra2; false; }

bench-gif: $(if $(KIT),,kit) $(JUDGE)
	@tests/gif/bench.sh $(KIT_DIR)/ffmpeg $(KIT_DIR)/samples $(abspath $(JUDGE))

.PHONY: bench-gif
