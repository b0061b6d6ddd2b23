//! Any text is read as a table, or refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    chagok::internals::fuzz_table(text);
});
