//! No run of messages makes a room or a client panic or hang.

#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    chagok::internals::fuzz_protocol(script);
});
