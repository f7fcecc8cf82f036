#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus { lancet_fuzz::exercise("mcstructure", bytes) });
