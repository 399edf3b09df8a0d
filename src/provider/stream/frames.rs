//! Cuts bytes into events: server-sent events, or one JSON object on each line.

use std::mem;

use crate::provider::error::{BodyError, MAX_BYTES, Read};

type Take<'a> = &'a mut dyn FnMut(&str) -> Read<()>;

/// What the bytes turned out to be.
pub(super) enum Frame {
    Events,
    Body(String),
}

/// The first byte that is not blank decides the framing.
#[derive(Clone, Copy, Default, PartialEq)]
enum Framing {
    #[default]
    Unknown,
    ServerSent,
    Lines,
    Body,
}

#[derive(Default)]
pub(super) struct Frames {
    framing: Framing,
    /// Whether plain JSON is one event a line, and not one body.
    json_is_lines: bool,
    /// The line whose end has not come yet, or all of a body.
    line: Vec<u8>,
    /// The `data` of the event whose blank line has not come yet.
    data: Vec<u8>,
    /// The last line ended in CR, so an LF that follows ends no other.
    after_return: bool,
    is_error_event: bool,
    has_events: bool,
    has_foreign_lines: bool,
}

impl Frames {
    pub fn new(json_is_lines: bool) -> Self {
        Self { json_is_lines, ..Self::default() }
    }

    /// Looks at each byte once, however the stream is cut.
    pub fn push(&mut self, mut bytes: &[u8], take: Take) -> Read<()> {
        if self.framing == Framing::Unknown {
            let is_blank = |byte: &u8| byte.is_ascii_whitespace() || b"\xEF\xBB\xBF".contains(byte);
            let Some(start) = bytes.iter().position(|byte| !is_blank(byte)) else { return Ok(()) };
            bytes = bytes.get(start..).unwrap_or_default();
            self.framing = match bytes.first() {
                Some(b'{') if self.json_is_lines => Framing::Lines,
                Some(b'{' | b'[') => Framing::Body,
                _ => Framing::ServerSent,
            };
        }
        while self.framing != Framing::Body
            && let Some(end) = memchr::memchr2(b'\n', b'\r', bytes)
            && let Some((line, [ending, rest @ ..])) = bytes.split_at_checked(end)
        {
            let after_return = mem::replace(&mut self.after_return, *ending == b'\r');
            if !self.line.is_empty() {
                self.keep(line)?;
                let mut whole = mem::take(&mut self.line);
                self.take_line(&whole, take)?;
                whole.clear();
                self.line = whole;
            } else if !(after_return && line.is_empty() && *ending == b'\n') {
                self.admit(line)?;
                self.take_line(line, take)?;
            }
            bytes = rest;
        }
        self.keep(bytes)
    }

    /// Takes the last event, which may lack its blank line but must be whole.
    pub fn finish(mut self, take: Take) -> Read<Frame> {
        let line = mem::take(&mut self.line);
        if self.framing == Framing::Body {
            return String::from_utf8(line).map(Frame::Body).or(Err(BodyError::Malformed));
        }
        let cut_off = |error| match error {
            BodyError::Malformed => BodyError::Unfinished(None),
            other => other,
        };
        self.take_line(&line, take).map_err(cut_off)?;
        let is_cut = self.framing == Framing::ServerSent
            && self.data.is_empty()
            && !matches!(*line, [] | [b':', ..]);
        self.take_line(b"", take).map_err(cut_off)?;
        if self.has_foreign_lines && !self.has_events {
            Err(BodyError::Malformed)
        } else if is_cut {
            Err(BodyError::Unfinished(None))
        } else {
            Ok(Frame::Events)
        }
    }

    fn admit(&self, more: &[u8]) -> Read<()> {
        let size = self.line.len() + self.data.len() + more.len();
        if size > MAX_BYTES { Err(BodyError::StreamTooLarge) } else { Ok(()) }
    }

    fn keep(&mut self, more: &[u8]) -> Read<()> {
        self.admit(more)?;
        self.line.extend_from_slice(more);
        Ok(())
    }

    fn take_line(&mut self, line: &[u8], take: Take) -> Read<()> {
        if self.framing == Framing::Lines {
            let line = text(line)?;
            return if line.is_empty() { Ok(()) } else { take(line) };
        }
        if line.is_empty() {
            return self.take_event(take);
        } else if let Some(data) = line.strip_prefix(b"data:") {
            if !self.data.is_empty() {
                self.data.push(b'\n');
            }
            self.data.extend_from_slice(data.trim_ascii_start());
        } else if let Some(name) = line.strip_prefix(b"event:") {
            self.is_error_event = name.trim_ascii() == b"error";
        } else if let Some(error) = line.strip_prefix(b"error:") {
            // No part of the standard, but llama.cpp and servers built on it have sent it.
            return Err(BodyError::reported(text(error)?));
        } else if !line.starts_with(b":") {
            let starts_field = b"data:".starts_with(line) || b"event:".starts_with(line);
            self.has_foreign_lines |= !starts_field;
        }
        Ok(())
    }

    fn take_event(&mut self, take: Take) -> Read<()> {
        let event = text(&self.data)?;
        if self.is_error_event {
            return Err(BodyError::reported(event));
        }
        if !event.is_empty() {
            self.has_events = true;
            take(event)?;
        }
        self.data.clear();
        Ok(())
    }
}

fn text(bytes: &[u8]) -> Read<&str> {
    str::from_utf8(bytes.trim_ascii()).or(Err(BodyError::Malformed))
}
