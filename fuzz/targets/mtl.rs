#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lancet_fuzz::models::exercise("mtl", bytes));
