# shellcheck shell=bash
# Installs what scripts/demo and scripts/check need.

# shellcheck disable=SC2034
BUILD_PACKAGES=(autoconf automake make g++ pkg-config python3 mpich libmpich-dev libhwloc-dev
    libconfig-dev nlohmann-json3-dev libcli11-dev libmetis-dev libyaml-dev)

# install_packages NAME...: those that are missing, on Debian or Ubuntu.
install_packages() {
    local name missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu; going on as if these were installed: $*" >&2
        return
    fi
    for name in "$@"; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] ||
            missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    if ! "${as_root[@]}" apt-get -qq update || ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y --no-install-recommends install "${missing[@]}" >/dev/null; then
        echo "Cannot install them. The README says how to build without root." >&2
        return 1
    fi
}
