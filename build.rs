//! Embeds `assets` afresh when a file is added to it or removed from it.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
