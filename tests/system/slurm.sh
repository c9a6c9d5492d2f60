#!/usr/bin/env bash
# Run the tiny study through both cluster profiles, on a one-node SLURM that this script starts.
# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.

# Private namespaces: only loopback, a private /etc/slurm, and no process outlives the script.
[[ $$ == 1 ]] || exec unshare --net --mount --pid --mount-proc --fork --kill-child bash "$0"
source "$(dirname "$0")/common.sh"

ip link set lo up
ip addr add 127.0.0.2/8 dev lo # address look-ups ignore a host that has only 127.0.0.1
# The job-step plugin drops SLURM_CONF, so the file has to be at its usual place. The daemons keep
# their state there too: they write until the script ends, and the mount goes when they do.
state=/etc/slurm
mount -t tmpfs -o mode=755 slurm "$state"
mkdir "$state"/{munge,state,spool}
host=$(hostname -s)
cat >"$state/slurm.conf" <<CONF
ClusterName=check
# Or squeue forgets a job after five minutes, and the counts below fall short on a busy machine.
MinJobAge=3600
SlurmctldHost=$host(127.0.0.1)
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
PartitionName=gpu Nodes=ALL MaxTime=INFINITE State=UP
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmdParameters=config_overrides
SlurmUser=root
AuthInfo=socket=$state/munge/socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
ReturnToService=2
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
CONF

mungekey --create --keyfile "$state/munge/key"
munged --key-file "$state/munge/key" --socket "$state/munge/socket" --pid-file "$state/munge/pid" \
    --log-file "$state/munge/log" --seed-file "$state/munge/seed"
slurmctld
slurmd
for _ in {1..30}; do
    [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]] && break
    sleep 1
done

completed() { squeue --noheader --states=COMPLETED | wc -l; }

# through PROFILE ARGUMENTS...
through() {
    local before=$(completed)
    study "$1" --profile "$root/profiles/$1" --seconds-between-status-checks 1 "${@:2}"
    # Four groups (data, run, score, report), a batch of graphs and a GCN. More were not grouped.
    local submitted=$(($(completed) - before))
    [[ $submitted == 6 ]] || { echo "$1: SLURM completed $submitted jobs, not 6"; return 1; }
    same_as_local "$1"
}

through slurm --slurm-init-seconds-before-status-checks 2 \
    --set-resources gcn:slurm_partition=gpu
[[ $(squeue --noheader --states=COMPLETED --partition=gpu | wc -l) == 1 ]]
through cluster-generic

status() { "$root/profiles/cluster-generic/status.sh" "$1"; }
job=$(sbatch --parsable --output=/dev/null --mem=10 --hold --wrap true)
[[ $(status "$job") == running ]]
scancel "$job"
[[ $(status "$job") == failed ]]
