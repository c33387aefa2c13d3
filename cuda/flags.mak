# How the kernels are compiled. Multiplies and adds are fused only where the
# source says so, which keeps equal inputs giving equal results. A call that clang does
# not inline would force the argument struct into local memory.
KERNEL_FLAGS_clang = -x cuda -std=c++17 -O3 -S --cuda-device-only -nocudainc -nocudalib \
                     --cuda-path=/nonexistent --cuda-gpu-arch=sm_61 \
                     -Xclang -target-feature -Xclang +ptx63 -ffp-contract=off -Wall -Wextra \
                     -mllvm -inline-threshold=100000
# nvcc's follow the user's, and undo a --use_fast_math: the blurs and all rounding rely on subnormals.
KERNEL_FLAGS_nvcc  = -std=c++17 -fmad=false -ftz=false -prec-div=true -prec-sqrt=true
