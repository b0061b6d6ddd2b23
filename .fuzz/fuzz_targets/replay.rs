//! Any bytes are refused as a replay, or else they play out within the limits.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    chagok::internals::fuzz_replay(bytes);
});
