# framediff_cuda's cuts and transitions, beside other finders.
build/scenedetect/bin/scenedetect:
	python3 -m venv build/scenedetect
	build/scenedetect/bin/pip -q install scenedetect opencv-python-headless || { rm -rf build/scenedetect; false; }

bench-cuts: samples build/scenedetect/bin/scenedetect
	@tests/shots/bench.sh $(LEAN)/ffmpeg build/samples build/scenedetect/bin/scenedetect $(FILMS)

.PHONY: bench-cuts
