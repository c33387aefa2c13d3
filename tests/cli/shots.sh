# shellcheck shell=sh
# framediff_cuda's cuts and transitions.

FRAMEDIFF=docs/filters/framediff_cuda.md

cuts() {
    sed -n 's/^{"type":"cut",.*"frame":\([0-9]*\).*}$/\1/p' "$1" | xargs
}

test_cuts_of_a_film() {
    need_samples
    stock -i "$SAMPLES/Megamind.avi" -an -vf scale=240:176 -fps_mode passthrough -c:v mpeg4 -q:v 2 film.mp4
    manual $FRAMEDIFF source:key_frames=cuts
    equal "$(for file in shot-*; do frames_in "$file"; done | xargs)" '1 97 56 46 70'
}

# A still camera, a fast pan, a bird that fills the picture, and a still camera again; with flashes of one and three frames.
test_cuts_are_no_pans_or_flashes() {
    need_samples
    shot='scale=192:144,setsar=1,format=yuv420p,settb=1/25,setpts=N'
    ff -i "$SAMPLES/vtest.avi" -i "$SAMPLES/coffee.png" -i "$SAMPLES/cockatoo.mp4" -i "$SAMPLES/VID_20191220_170832.mp4" -an -lavfi "
        [0:v]trim=end_frame=30,${shot}[a];[1:v]loop=29:1,crop=200:150:'clip((n-8)*30,0,400)':100,${shot}[b];
        [2:v]trim=end_frame=120,${shot}[c];[3:v]trim=end_frame=20,${shot}[d];[a][b][c][d]concat=4,settb=1/25,setpts=N,
        lutyuv=y=val*2+60:enable='eq(n,12)+between(n,90,92)',hwupload,framediff_cuda=events_file=events" -f null -
    equal "$(cuts events)" '31 61 181'
}

test_cuts_are_no_skips_over_a_fine_texture() {
    need_samples
    ff -i "$SAMPLES/coffee.png" -vf "scale=500:300,format=yuv420p,noise=c0s=70,loop=19:1,crop=480:270:'2*gte(n,10)':0,
        hwupload,framediff_cuda=events_file=events" -f null -
    equal "$(cuts events)" ''
}

# The same six frames at a time are a pan in animation, and a slide show if the pictures differ.
test_cuts_are_no_steps_of_a_held_pan() {
    need_samples
    for options in '' :transitions=1; do
        for photo in coffee astronaut; do
            ff -i "$SAMPLES/$photo.png" -vf "scale=400:200,loop=59:1,crop=160:90:'floor(n/6)*20':50,format=yuv420p,noise=c0s=1:c0f=t,
                hwupload,framediff_cuda=events_file=events$options" -f null -
            equal "$(cuts events)" ''
        done
    done
    slide='scale=160:90,setsar=1,loop=5:1'
    ff -i "$SAMPLES/coffee.png" -i "$SAMPLES/chelsea.png" -i "$SAMPLES/astronaut.png" -lavfi "
        [0]${slide}[a];[1]${slide}[b];[2]${slide}[c];[a][b][c]concat=3,format=yuv420p,hwupload,framediff_cuda=events_file=events" -f null -
    equal "$(cuts events)" '7 13'
}

# edited RATE: film.mp4, 14 s long. Its shots are a street, a pan, a bird, a room, a photo and the street again.
edited() {
    need_samples
    each="scale=128:72,setsar=1,format=yuv420p,fps=$1"
    stock -i "$SAMPLES/vtest.avi" -i "$SAMPLES/coffee.png" -i "$SAMPLES/cockatoo.mp4" -i "$SAMPLES/movie-hello.mp4" -i "$SAMPLES/chelsea.png" -an -lavfi "
        [0:v]trim=end=4,$each,split[a][f];[1:v]loop=-1:1,settb=1/$1,setpts=N,trim=end=6,crop=400:300:t*30:50,${each}[b];
        [2:v]trim=end=5,${each}[c];[3:v]trim=end=3,${each}[d];[4:v]loop=-1:1,settb=1/$1,setpts=N,trim=end=2,${each}[e];
        [a][b]xfade=fadeblack:1:1[ab];[ab][c]xfade=fade:2:3.5[abc];[abc][d]xfade=wipeleft:0.4:7[abcd];
        [abcd][e]concat,fps=$1[all];[all][f]xfade=fadewhite:0.6:11.2" -t 13 -c:v mpeg4 -q:v 2 film.mp4
}

# transitions_are FILE KIND START END...: each end is within 0.3 s, and the event is at the middle.
transitions_are() {
    sed -n 's/^{"type":"cut","time":\([0-9.]*\),"frame":[0-9]*,"kind":"\([a-z]*\)","start":\([0-9.]*\),"end":\([0-9.]*\)}$/\1 \2 \3 \4/p' "$1" >found
    shift
    printf '%s %s %s\n' "$@" | paste -d' ' found - | awk '
        function far(a, b, most) { return (a - b) ^ 2 > most ^ 2 }
        NF != 7 || $2 != $5 || far($3, $6, 0.3) || far($4, $7, 0.3) || far($1, ($3 + $4) / 2, 0.05) { exit 1 }' || fail "$(cat found)"
}

test_transitions_split_a_film() {
    edited 25
    manual $FRAMEDIFF transitions=1
    transitions_are shots.jsonl fade 1 2 dissolve 3.5 5.5 wipe 7 7.4 hard 10 10 fade 11.2 11.8
    equal "$(for file in shot-*; do frames_in "$file"; done | awk '{ print first += $1 }' | xargs)" \
        "$(cuts shots.jsonl | tr ' ' '\n' | awk '{ print $1 - 1 }' | xargs) 325"
}

test_transitions_at_60_frames_a_second_in_other_formats() {
    edited 60
    ff -i film.mp4 -vf format=bgra,hwupload,framediff_cuda=transitions=1:output=source:events_file=events:stats_file=stats -f null -
    transitions_are events fade 1 2 dissolve 3.5 5.5 wipe 7 7.4 hard 10 10 fade 11.2 11.8
    grep -q '^n:601 .* cut:1 cut_kind:hard cut_start:10.000000 cut_end:10.000000' stats || fail "$(grep cut stats)"
    refused 'needs one input' ff -lavfi 'color,hwupload,split,framediff_cuda=ref=input:transitions=1' -f null -
}

test_transitions_into_a_long_black_and_out_of_it() {
    need_samples
    each=scale=96:54,setsar=1,format=yuv420p,loop=74:1,settb=1/15,setpts=N
    ff -i "$SAMPLES/coffee.png" -i "$SAMPLES/chelsea.png" -lavfi "[0]$each,fade=in:d=1,fade=out:st=2.5:d=1[a];
        [1]$each,fade=in:st=1:d=1,fade=out:st=3.5:d=1[b];[a][b]concat,hwupload,framediff_cuda=transitions=1:events_file=events" -f null -
    transitions_are events fade 2.5 3.5 fade 6 7
}

test_transitions_are_no_pans_zooms_lights_or_passers() {
    need_samples
    still=loop=74:1,settb=1/15,setpts=N
    while read -r graph; do
        echo "$graph"
        ff -i "$SAMPLES/astronaut.png" -lavfi "$graph,scale=96:54,format=yuv420p,hwupload,framediff_cuda=transitions=1:events_file=events" -f null -
        equal "$(cuts events)" ''
    done <<END
$still,crop=160:90:'clip((t-1)*200,0,350)':'clip((t-3)*80,0,400)'
zoompan='1+3*clip((on-15)/20,0,1)':iw/2-iw/zoom/2:ih/2-ih/zoom/2:75:192x108:15
$still,crop=320:180:t*20:50,scale=96:54,format=yuv420p,geq='16+(lum(X,Y)-16)*clip(2-T,0.3,1)':'cb(X,Y)':'cr(X,Y)'
scale=96:54,${still}[a];color=0x302820:150x54:15[b];[a][b]overlay=-150+(t-1)*80:shortest=1
scale=96:54,$still,split[a][b];[b]vflip,lutrgb=r=negval,scale=130:54[c];[a][c]overlay=-130+(t-1)*200
END
}
