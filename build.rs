//! Embeds `assets` afresh when a file is added to it or removed from it, makes a release binary smaller, and gives
//! a Windows one its icon.

use std::{env, fs, io, path::PathBuf, process::Command};

/// The first needs glibc 2.36 to start, and the second needs lld to link.
const SHRINKING_FLAGS: [&str; 2] = ["-Wl,-z,pack-relative-relocs", "-Wl,--icf=all"];
/// Drawn from `chagok.svg`, at 16 to 256 pixels.
const ICON: &str = "packaging/chagok.ico";

fn main() {
    println!("cargo::rerun-if-changed=assets");
    if setting("CARGO_CFG_TARGET_OS") == "windows" {
        add_icon();
    }
    let is_native_linux =
        setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    if is_native_linux && setting("PROFILE") == "release" {
        for flag in SHRINKING_FLAGS
            .into_iter()
            .filter(|flag| links_and_runs(flag).unwrap_or(false))
        {
            println!("cargo::rustc-link-arg-bins={flag}");
        }
    }
}

fn add_icon() {
    println!("cargo::rerun-if-changed={ICON}");
    let mut resources = winresource::WindowsResource::new();
    resources
        .set_icon(ICON)
        .set("ProductName", "Chagok")
        .set("FileDescription", "Chagok");
    // Not every machine has a resource compiler, and the game plays without an icon.
    if let Err(why) = resources.compile() {
        println!("cargo::warning=chagok.exe will have no icon: {why}");
    }
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Tries the flag on an empty program, with the build's own linker.
fn links_and_runs(flag: &str) -> io::Result<bool> {
    let program = PathBuf::from(setting("OUT_DIR")).join("empty");
    let source = program.with_extension("rs");
    fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(setting("RUSTC"));
    rustc
        .arg(&source)
        .arg("-o")
        .arg(&program)
        .arg(format!("-Clink-arg={flag}"));
    rustc.args(
        setting("CARGO_ENCODED_RUSTFLAGS")
            .split('\x1f')
            .filter(|own| !own.is_empty()),
    );
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Ok(rustc.output()?.status.success() && Command::new(program).output()?.status.success())
}
