#!/bin/sh
# Usage: tests/system/slurm.sh FFMPEG
# Runs the manual's job array on a one-node Slurm cluster of its own, on loopback
# and with the test driver. Needs root.
set -eu
. tools/build/lib.sh

root=$PWD
FFMPEG=$(realpath "$1")
work=$(mktemp -d)
chmod 755 "$work"
daemons=
# shellcheck disable=SC2086 # a list of numbers
trap 'kill $daemons; wait; rm -rf "$work"' EXIT
cd "$work"
export FFMPEG SLURM_CONF="$work/slurm.conf" LD_LIBRARY_PATH="$root/build/hostcuda"

cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:2
PartitionName=all Nodes=node Default=YES
END
printf 'Name=gpu File=%s\n' /dev/null /dev/zero >gres.conf # Slurm wants a device file for each GPU
mkdir state spool
mungekey -c -k munge.key
munged -F -f --key-file=munge.key --socket="$work/munge.socket" --pid-file=munge.pid --seed-file=munge.seed 2>munge.log &
daemons=$!
timeout 20 sh -c 'until [ -S munge.socket ]; do sleep 0.2; done'
slurmctld -D 2>slurmctld.log &
daemons="$daemons $!"
slurmd -D -N node 2>slurmd.log &
daemons="$daemons $!"
timeout 60 sh -c 'until sinfo -h 2>/dev/null | grep -q idle; do sleep 1; done' || die "$(cat ./*.log)"

submit() {
    timeout 300 sbatch --wait --array=1-3 "$root/tools/farm/slurm-array.sh" "$root/tools/farm/worker.sh" jobs.txt
}

"$FFMPEG" -v error -lavfi testsrc2=s=64x48:d=1 -c:v ffv1 'clip 1.mkv'
cp 'clip 1.mkv' 'clip 2.mkv'
echo junk >'clip 3.mkv'
for n in 1 2 3; do
    echo "-u nv12 dither_cuda=pico8:format=pal8 'clip $n.mkv' out/$n.gif"
done >jobs.txt
if submit; then die "the corrupt clip did not fail the array"; fi
[ "$(find out -type f | sort | xargs)" = 'out/1.gif out/2.gif' ] || die "$(ls -A out && cat slurm-*.out)"
cp 'clip 1.mkv' 'clip 3.mkv'
submit
cmp out/1.gif out/3.gif

# Far more jobs than an array can have tasks.
seq 100000 >many.txt
timeout 900 sbatch --wait --array=1-10 --output=many-%a.out "$root/tools/farm/slurm-array.sh" /bin/echo many.txt 4
sort -n many-*.out | cmp - many.txt
echo "2 passed, 0 failed, 0 skipped"
