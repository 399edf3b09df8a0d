//! The one line that fuzzes any contract, here for the inquiry.

#![no_main]

anteroom_fuzz::target!(|data| anteroom::testing::fuzz(&anteroom_fuzz::INQUIRY, data));
