//! Any text is read as settings, another stored file or an invitation, or else refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    chagok::internals::fuzz_settings(text);
});
