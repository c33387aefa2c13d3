# shellcheck shell=sh
# The manual's command lines, options and messages.

# The command lines that start a line in README.md and docs/, each joined into one.
manual_commands() {
    cat "$ROOT/README.md" "$ROOT"/docs/*.md |
        awk 'command || /^ffmpeg / { command = command $0; if (!sub(/\\$/, "", command)) { print command; command = "" } }'
}

# The files that they read. The test driver gets small ones.
make_manual_inputs() {
    need_samples
    if on_gpu; then
        stock -i "$SAMPLES/VID_20191220_170832.mp4" -an -frames:v 12 -c copy in.mp4
    else
        stock -i "$SAMPLES/VID_20191220_170832.mp4" -an -frames:v 3 -vf scale=64:36 -c:v mpeg4 in.mp4
    fi
    for name in camera screen vertical master encode; do cp in.mp4 $name.mp4; done
    cp "$SAMPLES/main10.hevc" 10bit.hevc
    stock -i "$SAMPLES/astronaut.png" -vf scale=48:48 -update 1 photo.png
    printf 'GIMP Palette\n20 20 30\n220 220 210\n150 30 30\n' >panel.gpl
}

# Where this machine lacks NVDEC, an upload stands in; where it lacks NVENC, nothing is encoded.
run_manual_commands() {
    make_manual_inputs
    encoder='s/-c:v [a-z0-9]*_nvenc/-c:v wrapped_avframe -f null/'
    has_nvenc && encoder=
    upload='format=nv12|p010,hwupload'
    decoder="/-hwaccel/{ s/-hwaccel cuda -hwaccel_output_format cuda//g; s/-vf '/&$upload,/;
        s/'\[0:v\]\[1:v\]/'[0:v]${upload}[u0];[1:v]${upload}[u1];[u0][u1]/; s/^ffmpeg/& -init_hw_device cuda/; }"
    on_gpu && decoder=
    manual_commands | grep "$@" | sed -e "$encoder" -e "$decoder" -e "s|^ffmpeg|'$FFMPEG' -nostdin -y -v error|" >commands
    [ -s commands ] || fail "no command lines were found"
    sh -ex commands
}

test_manual_commands() {
    run_manual_commands -v scale_cuda
}

test_manual_commands_that_scale() {
    need_gpu scale_cuda
    run_manual_commands scale_cuda
}

test_manual_has_every_option() {
    "$FFMPEG" -version | grep -q "^ffmpeg version [^ ]*-cudafilters$(cat "$ROOT/VERSION") "
    (cd "$ROOT" && tools/options.sh "$FFMPEG" md) >options.md
    (cd "$ROOT" && tools/options.sh "$FFMPEG" texi) >options.texi
    same options.md "$ROOT/docs/options.md"
    same options.texi "$ROOT/docs/filters_cuda.texi"
    [ "$(grep -c '^## ' options.md)" -eq 8 ] || fail "a filter is missing"
    if grep '^| [^|]* |  |' options.md; then fail "these options have no help"; fi
}

test_manual_messages_exist() {
    # shellcheck disable=SC2016 # Markdown
    sed -n '/^## From the filters/,/^## From FFmpeg/s/^| `\([^`]*\)`.*/\1/p' "$ROOT/docs/errors.md" | grep . >messages
    while read -r message; do
        grep -rqF -e "$message" "$ROOT/libavfilter" || fail "no filter says '$message'"
    done <messages
}
