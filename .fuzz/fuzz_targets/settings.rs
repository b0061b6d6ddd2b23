//! Any text is read as settings or refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    chagok::internals::fuzz_settings(text);
});
