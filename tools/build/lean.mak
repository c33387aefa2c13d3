# The lean FFmpeg that the demo, tests and benchmark use. It is GPL only so that
# the tests can compare with stock boxblur, and is never installed or packed.
FILTERS  = $(shell sed -n 's/^const FFFilter ff_vf_\([a-z0-9_]*\) .*/\1/p' libavfilter/*.c)
ENCODERS = $(shell sed -n 's/^const FFCodec ff_\([a-z0-9_]*\)_encoder .*/\1/p' /dev/null $(wildcard libavcodec/*.c))

LEAN_filter  = $(FILTERS) aformat allrgb aresample alphaextract alphamerge anull atrim avgblur blend boxblur color concat convolution \
               crop dilation drawbox erosion extractplanes fade format fps freezedetect freezeframes geq gradients \
               hflip hstack hwdownload hwupload hwupload_cuda loop lutrgb lutyuv metadata movie negate noise null \
               nullsink nullsrc overlay overlay_cuda pad palettegen paletteuse psnr reverse rgbtestsrc scale scale_cuda \
               scdet select sendcmd setdar setfield setparams setpts setsar settb showinfo sidedata sine smptebars split \
               tblend testsrc testsrc2 tile tinterlace tpad transpose transpose_cuda trim vflip vstack xfade xstack zoompan
LEAN_decoder = aac ffv1 gif h264 h264_cuvid hevc hevc_cuvid mjpeg mpeg4 msmpeg4v3 pcm_mulaw pcm_s16le png prores \
               rawvideo vp9 wrapped_avframe
LEAN_encoder = $(ENCODERS) aac ffv1 gif h264_nvenc hevc_nvenc mjpeg mpeg4 pcm_s16le png prores rawvideo wrapped_avframe
LEAN_hwaccel = h264_nvdec hevc_nvdec mpeg4_nvdec vp9_nvdec
LEAN_parser  = aac gif h264 hevc mpeg4video png
LEAN_demuxer = avi concat gif h264 hevc image2 image_png_pipe matroska mov mpegts nut rawvideo rtsp
LEAN_muxer   = framecrc framemd5 gif h264 image2 matroska md5 mov mp4 mpegts null nut rawvideo segment \
               yuv4mpegpipe
LEAN_bsf     = setts h264_mp4toannexb hevc_mp4toannexb
LEAN_protocol = fd file pipe tcp

# Before 9.0, libswscale with only its inline assembly gives other pixels in each run.
LEAN_FLAGS = --disable-everything --disable-autodetect --disable-doc \
             --disable-debug --disable-x86asm --disable-inline-asm \
             --disable-iamf --enable-gpl --enable-zlib --enable-cuda --enable-nvdec --enable-cuvid \
             --enable-nvenc --enable-indev=lavfi --optflags=-O2 \
             $(foreach kind,filter decoder encoder hwaccel parser demuxer muxer bsf protocol, \
                 --enable-$(kind)=$(subst $() ,$(comma),$(strip $(LEAN_$(kind)))))
comma = ,
