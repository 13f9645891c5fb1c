#!/bin/sh
# Usage, from the top of a checkout that is built: build.sh VERSION OUTPUT_FOLDER
# Packs what `make install` installs, for the release and architecture of this machine.
set -eu
umask 022
version=$1
output=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/perfold
libdir=/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)

make --silent install WEB=no DESTDIR="$root" PREFIX=/usr LIBDIR="$libdir" \
    ZSHDIR=/usr/share/zsh/vendor-completions
install -D -m 644 LICENSE "$root/usr/share/doc/perfold/copyright"
gzip -9n "$root/usr/share/man/man1/perfold.1"
strip --strip-unneeded "$root/usr/bin/perfold" "$root$libdir"/libperfold.so.*
strip --strip-debug "$root$libdir/libperfold.a"

cp core/packaging/debian/control "$work/debian/"
printf 'perfold (%s) unstable; urgency=medium\n\n  * Release.\n\n -- %s <>  %s\n' \
    "$version" "The perfold authors" "$(date -R)" >"$work/debian/changelog"
mkdir "$root/DEBIAN"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"

cd "$work"
dpkg-shlibdeps "$root/usr/bin/perfold" "$root$libdir"/libperfold.so.*
dpkg-gencontrol -P"$root"
dpkg-deb --root-owner-group --build "$root" "$output"
