#!/bin/sh
# Usage: stubs.sh DYNLINK_LOADER_H DRIVER_C
# Prints C for each function that FFmpeg insists on loading and the test driver lacks.
set -eu

echo '#include "hostcuda.h"'
sed -n '/^static inline int cuda_load_functions/,/^}/s/^ *LOAD_SYMBOL(.*"\(.*\)");/\1/p' "$1" | while read -r name; do
    grep -q "^API($name," "$2" ||
        echo "__attribute__((visibility(\"default\"))) void $name(void) { hostcuda_die(\"$name is not implemented\"); }"
done
