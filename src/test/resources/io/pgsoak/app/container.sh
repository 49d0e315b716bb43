#!/bin/sh
# Becomes systemd, as process 1 of new namespaces, on a copy-on-write view of this machine that ends with them.
# Run as: unshare --mount --pid --fork --cgroup --net --ipc --uts container.sh EMPTY_DIRECTORY DIRECTORY_OF_PACKAGES
set -eu
[ $$ = 1 ] || { echo 'This must run in namespaces of its own.' >&2; exit 1; }
scratch=$1
root=$scratch/root

mount --make-rprivate /
mount -t tmpfs tmpfs "$scratch"
mkdir "$scratch/upper" "$scratch/work" "$root"
mount -t overlay overlay -o "lowerdir=/,upperdir=$scratch/upper,workdir=$scratch/work" "$root"
mount -t proc proc "$root/proc"
mount --bind -o ro "$root/proc/sys" "$root/proc/sys"
mount -t sysfs -o ro sysfs "$root/sys"
mount -t cgroup2 cgroup2 "$root/sys/fs/cgroup"
for directory in run dev; do mount -t tmpfs -o mode=755 tmpfs "$root/$directory"; done
mkdir "$root/dev/shm" "$root/dev/pts" "$root/run/units" "$root/run/dist" "$root/run/old"
for directory in tmp var/tmp dev/shm; do mount -t tmpfs tmpfs "$root/$directory"; done
mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
ln -s pts/ptmx "$root/dev/ptmx"
cp -a /dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty "$root/dev"
cp "$2"/* "$root/run/dist"

cd "$root"
pivot_root . run/old
umount -l /run/old
# Credentials are mounted in another namespace, and reach the service by propagation.
mount --make-rshared /

# From here on nothing reaches the real machine. It may have pgsoak installed, and may forbid starting services.
dpkg --purge pgsoak >/dev/null 2>&1
rm -rf /etc/pgsoak /var/lib/pgsoak* /usr/sbin/policy-rc.d
if getent passwd pgsoak >/dev/null; then userdel --force pgsoak; fi

# None of the machine's own units is started.
for target in default sysinit basic; do printf '[Unit]\nDefaultDependencies=no\n' >"/run/units/$target.target"; done
ln -s /lib/systemd/system/pgsoak.service /lib/systemd/system/pgsoak@.service /run/units
exec env -i container=test SYSTEMD_UNIT_PATH=/run/units SYSTEMD_GENERATOR_PATH=/nonexistent /lib/systemd/systemd
