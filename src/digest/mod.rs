//! SHA-256 digests. Stored records hold them, so what is hashed here must never change.

mod canonical;

use std::fmt;
use std::io::{self, BufWriter, Write};

pub(crate) use self::canonical::{Order, array_orders};
use crate::debug_checks::debug_expect;
use hex::FromHex;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest as _, Sha256};

/// A SHA-256 digest, written as 64 lower-case hexadecimal digits.
///
/// It identifies content. It is no signature: anyone can compute one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The digest of a value's compact JSON. The value must not be one that fails to serialize.
    pub(crate) fn of_json(value: &impl Serialize) -> Self {
        let mut hash = Sha256::new();
        // The buffer joins small writes. A long text goes past it, and is never copied.
        let _ = serde_json::to_writer(BufWriter::with_capacity(1024, Hashing(&mut hash)), value);
        Self(hash.finalize().into())
    }

    /// The digest of a value's canonical form. The label keeps, say, a proposal from ever having
    /// the digest of some facts.
    pub(crate) fn labelled(label: &str, value: &impl Serialize) -> Option<Self> {
        let mut hash = Sha256::new();
        hash.update(format!("anteroom/{label}/1\0"));
        hash.update(canonical::encode(value).ok()?);
        Some(Self(hash.finalize().into()))
    }

    fn with_hex<R>(&self, then: impl FnOnce(&str) -> R) -> R {
        // Each audit record writes several digests, so their digits stay on the stack.
        let digit = |half: u8| half + if half < 10 { b'0' } else { b'a' - 10 };
        let digits = self.0.map(|byte| [digit(byte >> 4), digit(byte & 0xF)]);
        then(debug_expect(str::from_utf8(digits.as_flattened()).ok(), "digits are ASCII"))
    }
}

struct Hashing<'a>(&'a mut Sha256);

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_hex(|hex| f.pad(hex))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_hex(|hex| serializer.serialize_str(hex))
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        FromHex::from_hex(String::deserialize(deserializer)?)
            .map(Self)
            .map_err(|_| de::Error::custom("expected 64 hexadecimal digits"))
    }
}
