//! Any line given to `chagok script` gets an answer.

#![no_main]

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    chagok::internals::fuzz_script(line);
});
