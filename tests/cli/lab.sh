# shellcheck shell=sh
# The Lab filters' commands in the manual, and what their kernels and pairing need from the world outside.

test_fast_math_changes_no_kernel() {
    need nvcc
    # shellcheck disable=SC2046 # a list of words
    for flag in --use_fast_math -O3; do
        nvcc -ptx $flag $(kernel_flags nvcc) -I"$ROOT/cuda" "$ROOT/cuda/metrics/rgb2lab.cu" -o "with$flag.ptx"
    done
    same with-O3.ptx with--use_fast_math.ptx
}

test_mp4_pairs_with_its_remux() {
    stock -f lavfi -i testsrc2=s=32x16:r=30000/1001:d=1 -c:v mpeg4 -bf 2 clip.mp4
    stock -i clip.mp4 -c copy clip.mkv
    for pads in '[a][b]' '[b][a]'; do
        ff -i clip.mp4 -i clip.mkv -f null - -lavfi "[0]hwupload[a];[1]hwupload[b];
            ${pads}deltae_cuda=shortest=1,metadata=print:file=keys"
        [ "$(values deltae_cuda.max keys | grep -c '^0.0*$')" -eq 30 ] || fail "$(values deltae_cuda.max keys)"
    done
}
