# The face detector's published weights, and the comparison with OpenCV.

export MODELS

models:
	@tools/build/models.sh $(or $(MODELS),build/models)

build/opencv/bin/python:
	python3 -m venv build/opencv
	build/opencv/bin/pip -q install 'opencv-python-headless>=4.8' || { rm -rf build/opencv; false; }

bench-faces: lean build/opencv/bin/python
	build/opencv/bin/python tests/faces/opencv.py $(LEAN)/ffmpeg $(or $(MODEL),build/models/yunet.onnx) $(wildcard $(CLIPS)/*)

.PHONY: models bench-faces
