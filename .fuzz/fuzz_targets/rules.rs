//! A data file is refused with a message, or else it can be played. The files in `assets` make good seeds.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    chagok::internals::fuzz_rules(text);
});
