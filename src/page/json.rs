//! JSON text of a bounded length.

use std::io::{self, Write};

use serde_json::Value;

/// Indented, unless that takes more than `room` bytes, as a long list far down does.
pub(super) fn readable(value: &Value, room: usize) -> String {
    let mut text = Bounded { bytes: Vec::new(), room };
    match serde_json::to_writer_pretty(&mut text, value) {
        Ok(()) => text.into_string(),
        Err(_) => value.to_string(),
    }
}

/// Compact, and cut with `…` after `room` bytes.
pub(super) fn start(value: &Value, room: usize) -> String {
    let mut text = Bounded { bytes: Vec::new(), room };
    match serde_json::to_writer(&mut text, value) {
        Ok(()) => text.into_string(),
        Err(_) => text.into_string() + "…",
    }
}

struct Bounded {
    bytes: Vec<u8>,
    room: usize,
}

impl Bounded {
    /// Without a character that was cut in two.
    fn into_string(self) -> String {
        self.bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()).into()
    }
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes.get(..self.room - self.bytes.len()).unwrap_or(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
