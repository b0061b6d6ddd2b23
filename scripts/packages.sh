# shellcheck shell=bash
# The system packages that Chagok needs, and how to get them. Sourced by the other scripts.

say() {
    printf 'chagok: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

has_command() {
    command -v "$1" >/dev/null 2>&1
}

is_linux() {
    [[ $(uname -s) == Linux ]]
}

# Other distributions can carry apt and dpkg too, so the commands alone prove nothing.
is_debian() {
    [[ -f /etc/debian_version ]] && has_command apt-get && has_command dpkg-query
}

need_cargo() {
    has_command cargo && return
    # A shell opened before rustup ran lacks this folder.
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    has_command cargo || die "cargo was not found. Install Rust 1.95 or later from https://rustup.rs and try again."
}

target_folder() {
    cargo metadata --no-deps --format-version 1 | python3 -c 'import json, sys; print(json.load(sys.stdin)["target_directory"])'
}

has_package() {
    # Several packages can supply each of these, so look for the thing itself.
    case $1 in
    gcc) has_command cc && return ;;
    pkg-config | python3 | shellcheck | npm) has_command "$1" && return ;;
    nodejs) has_command node && return ;;
    esac
    is_debian && dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Installs those of the given Debian packages that are missing. Other distributions only hear their names.
need_packages() {
    is_linux || return 0
    local package missing=()
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ! is_debian; then
        say "this needs your distribution's equivalents of these Debian packages: ${missing[*]}"
        return 0
    fi

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    local advice="As root, run: apt-get install ${missing[*]}"
    if [[ $(id -u) != 0 ]]; then
        has_command sudo || die "system packages are missing, and so is sudo. $advice"
        apt=(sudo "${apt[@]}")
    fi
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all we need.
    "${apt[@]}" update >&2 || true
    # The caller's input and output belong to the game.
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >&2 ||
        die "the packages could not be installed. $advice"
}

# Wayland is loaded at run time, so it needs no headers.
build_packages=(gcc libc6-dev pkg-config libasound2-dev libudev-dev)
# Loaded at run time, so the build succeeds without them and only the window fails.
window_packages=(libvulkan1 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)

need_to_build() {
    need_cargo
    need_packages "${build_packages[@]}" "$@"
}

need_to_play() {
    # A graphics card's own Vulkan driver makes Mesa's needless.
    if compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null; then
        need_to_build "${window_packages[@]}"
    else
        need_to_build "${window_packages[@]}" mesa-vulkan-drivers
    fi
}

need_target() {
    [[ -d $(rustc --print sysroot)/lib/rustlib/$1 ]] || rustup target add "$1" ||
        die "Rust's $1 target is missing, and rustup could not add it."
}

need_to_build_for_web() {
    need_cargo
    need_packages gcc libc6-dev python3 python3-fonttools esbuild brotli
    need_target wasm32-unknown-unknown
}

windows=x86_64-pc-windows-gnu

need_to_build_for_windows() {
    need_cargo
    need_packages gcc libc6-dev gcc-mingw-w64-x86-64
    need_target "$windows"
}

need_to_test() {
    # Xvfb has no graphics card, so it needs Mesa's software drivers.
    need_to_build "${window_packages[@]}" mesa-vulkan-drivers libegl1 libgl1-mesa-dri xvfb xdotool x11-xkb-utils postgresql iproute2 pebble openssl
}
