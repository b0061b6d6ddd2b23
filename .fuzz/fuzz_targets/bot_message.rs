//! Whatever an outside bot suggests is judged legal or not.

#![no_main]

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    chagok::internals::fuzz_bot_message(line);
});
