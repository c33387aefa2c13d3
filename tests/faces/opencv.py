"""Usage: tests/faces/opencv.py FFMPEG MODEL CLIP...

Compares facedetect_cuda with OpenCV's FaceDetectorYN on the same pixels, and then has OpenCV search the hidden video.
It fails if a face is missed by more than 2 pixels, or is still found.
"""

import collections
import os
import subprocess
import sys
import tempfile

import cv2
import numpy

ffmpeg, model, *clips = sys.argv[1:]
detector = cv2.FaceDetectorYN.create(model, "", (320, 320), 0.7)


def run(clip, filters, *output):
    command = [ffmpeg, "-nostdin", "-v", "error", "-init_hw_device", "cuda", "-i", clip, "-an", "-fps_mode", "passthrough"]
    return subprocess.Popen([*command, "-vf", filters, *output], stdout=subprocess.PIPE)


def opencv_faces(clip, filters, width, height):
    process = run(clip, f"{filters},convert_cuda=format=bgr0,hwdownload,format=bgr0", "-f", "rawvideo", "-")
    detector.setInputSize((width, height))
    while data := process.stdout.read(width * height * 4):
        faces = detector.detect(numpy.frombuffer(data, numpy.uint8).reshape(height, width, 4)[..., :3].copy())[1]
        yield [] if faces is None else faces[:, :4]
    assert process.wait() == 0


def score(clip, path):
    before = "convert_cuda=format=nv12"
    assert run(clip, f"{before},facedetect_cuda=model={model}:boxes_file={path}", "-f", "null", "-").wait() == 0
    ours = collections.defaultdict(list)
    with open(path) as file:
        width, height = map(int, file.readline().split("=")[1].split("x"))
        for line in file:
            if not line.startswith("#"):
                frame, _, left, top, w, h, _, _, seen = map(float, line.split(","))
                if seen:
                    ours[frame].append((left - 1, top - 1, w, h))
    errors = []
    for frame, faces in enumerate(opencv_faces(clip, before, width, height), 1):
        errors += [min((abs(face - box).max() for box in ours[frame]), default=numpy.inf) for face in faces]
    hidden = f"{before},redact_cuda=boxes_file={path}:mode=fill:hold=0"
    left = sum(map(len, opencv_faces(clip, hidden, width, height)))
    missed = sum(error > 2 for error in errors)
    print(f"| {os.path.basename(clip)} | {frame} | {len(errors)} | {missed} | {max(errors, default=0):.2f} | {left} |", flush=True)
    return missed + left


print("| clip | frames | OpenCV's faces | missed | largest error | found after fill |")
print("| --- | --- | --- | --- | --- | --- |")
with tempfile.TemporaryDirectory() as work:
    sys.exit(any([score(clip, f"{work}/faces.txt") for clip in clips]))
