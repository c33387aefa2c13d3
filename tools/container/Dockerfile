# An image of the binary tarball, whose unpacked folder is the context. docs/containers.md has more.

# Its C library must be as new as that of the machine that built the tarball.
ARG BASE=docker.io/library/debian:12-slim
FROM $BASE

# Any user may fill the driver's cache, so that --user works.
RUN useradd --uid 10001 --user-group --create-home ffmpeg && \
    install -d -o ffmpeg -g ffmpeg /work && \
    install -d -m 1777 /var/cache/cuda
COPY . /opt/ffmpeg-cuda

# NVIDIA's container toolkit mounts the host's driver: compute is CUDA, video NVDEC and NVENC, and utility nvidia-smi.
ENV NVIDIA_VISIBLE_DEVICES=all \
    NVIDIA_DRIVER_CAPABILITIES=compute,video,utility \
    CUDA_CACHE_PATH=/var/cache/cuda \
    FONTCONFIG_PATH=/opt/ffmpeg-cuda/fonts \
    PATH=/opt/ffmpeg-cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

USER 10001:10001
WORKDIR /work
CMD ["/opt/ffmpeg-cuda/tools/selfcheck/run.sh"]
