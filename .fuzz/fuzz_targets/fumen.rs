//! Any text is read as a fumen and as a queue pattern, or refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    chagok::internals::fuzz_fumen(text);
});
