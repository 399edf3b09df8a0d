//! The one line that fuzzes any contract, here for the inquiry.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| anteroom::testing::fuzz(&anteroom_fuzz::INQUIRY, data));
