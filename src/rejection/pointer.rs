use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;
use sha2::{Digest, Sha256};
use smol_str::SmolStr;

use crate::printable::printable;

/// Characters of one key that are serialized. A declared name is far shorter, and a hundred
/// findings under one huge key must not become a hundred copies of it.
const KEY_CAP: usize = 256;

/// A JSON Pointer (RFC 6901) into a response. The whole response is the empty pointer.
///
/// `Display` gives the full pointer, with control characters escaped. It may hold keys that the
/// model chose, so logs should use [`redacted`](Self::redacted), as `Debug` does. Neither form
/// tells all pointers apart, so use the pointer itself as a key. Pointers sort by their segments, with
/// `/lines/2` before `/lines/10`.
///
/// ```
/// let path: anteroom::Pointer = "/lines/0/a~1b".parse()?;
/// assert_eq!(path.segments().collect::<Vec<_>>(), ["lines", "0", "a/b"]);
/// assert_eq!(path.resolve(&serde_json::json!({"lines": [{"a/b": 7}]})), Some(&7.into()));
/// # Ok::<(), anteroom::PointerError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pointer(pub(crate) Vec<Segment>);

/// A text is no [`Pointer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a JSON Pointer: empty, or starting with `/`, and with `~` only in `~0` and `~1`")]
#[non_exhaustive]
pub struct PointerError;

#[derive(Clone)]
pub(crate) enum Segment {
    Index(usize),
    /// `declared` says that the contract, not the model, chose the name. A long name is shared.
    Key {
        name: SmolStr,
        declared: bool,
        /// Tells apart enormous names that start alike, once they are cut.
        fingerprint: [u8; 6],
    },
}

impl Segment {
    #[inline]
    pub(crate) fn key(name: &str) -> Self {
        let fingerprint = if name.len() > KEY_CAP { fingerprint(name) } else { [0; 6] };
        Self::Key { name: name.into(), declared: false, fingerprint }
    }

    /// Its value as an index of a list, if it is spelled as one.
    pub(crate) fn index(&self) -> Option<usize> {
        match self {
            Self::Index(index) => Some(*index),
            Self::Key { name, .. } => {
                name.parse().ok().filter(|_| name == "0" || !name.starts_with(['0', '+']))
            }
        }
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Index(index) => index.to_string().into(),
            Self::Key { name, .. } => (&**name).into(),
        }
    }
}

impl Pointer {
    /// Reads a pointer. A missing first slash is forgiven, so that `total` means `/total`.
    pub(crate) fn parse(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let text = text.strip_prefix('/').unwrap_or(text);
        if !text.bytes().any(|byte| matches!(byte, b'/' | b'~')) {
            return Self(vec![Segment::key(text)]);
        }
        let segment = |part: &str| match part.contains('~') {
            true => Segment::key(&part.replace("~1", "/").replace("~0", "~")),
            false => Segment::key(part),
        };
        Self(text.split('/').map(segment).collect())
    }

    pub(crate) fn join(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }

    pub(crate) fn parent(&self) -> Self {
        Self(self.0.split_last().map(|(_, rest)| rest.to_vec()).unwrap_or_default())
    }

    /// Each key or index, from the outermost. Keys are not escaped.
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = Cow<'_, str>> + ExactSizeIterator {
        self.0.iter().map(Segment::text)
    }

    /// The value that it points to.
    pub fn resolve<'v>(&self, json: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(json, |value, segment| match value {
            Value::Array(items) => items.get(segment.index()?),
            _ => value.get(&*segment.text()),
        })
    }

    /// The value that it points to, to change it.
    pub fn resolve_mut<'v>(&self, json: &'v mut Value) -> Option<&'v mut Value> {
        self.0.iter().try_fold(json, |value, segment| match value {
            Value::Array(items) => items.get_mut(segment.index()?),
            _ => value.get_mut(&*segment.text()),
        })
    }

    /// Whether it points to `prefix` or to something inside that.
    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// The pointer with `*` for each key that the contract does not declare: safe for a log.
    pub fn redacted(&self) -> String {
        let mut text = String::new();
        for segment in &self.0 {
            text.push('/');
            match segment {
                Segment::Key { declared: false, .. } => text.push('*'),
                _ => text.push_str(&escape(&segment.text())),
            }
        }
        text
    }

    /// The pointer as [`parse`](Self::parse) reads it.
    pub(crate) fn exact(&self) -> String {
        self.0.iter().map(|segment| format!("/{}", escape(&segment.text()))).collect()
    }

    /// The exact pointer, except that an enormous key is cut.
    pub(crate) fn capped(&self) -> String {
        let mut text = String::with_capacity(32);
        for segment in &self.0 {
            let name = segment.text();
            let beyond = (name.len() > KEY_CAP).then(|| name.char_indices().nth(KEY_CAP)).flatten();
            let cut = beyond.and_then(|(at, _)| name.get(..at));
            text.push('/');
            text.push_str(&escape(cut.unwrap_or(&name)));
            if let (Some(_), Segment::Key { fingerprint, .. }) = (cut, segment) {
                text.push('…');
                text.push_str(&hex::encode(fingerprint));
            }
        }
        text
    }
}

#[cold]
fn fingerprint(name: &str) -> [u8; 6] {
    Sha256::digest(name).first_chunk().copied().unwrap_or_default()
}

fn escape(name: &str) -> Cow<'_, str> {
    match name.bytes().any(|byte| byte == b'~' || byte == b'/') {
        true => name.replace('~', "~0").replace('/', "~1").into(),
        false => name.into(),
    }
}

impl PartialEq for Segment {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Index(a), Self::Index(b)) => a == b,
            (Self::Key { name: a, .. }, Self::Key { name: b, .. }) => a == b,
            _ => self.text() == other.text(),
        }
    }
}

impl Eq for Segment {}

/// Indexes come first and by their value. A parsed pointer holds them as keys.
impl Ord for Segment {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.index(), other.index()) {
            (Some(own), Some(other)) => own.cmp(&other),
            (None, None) => self.text().cmp(&other.text()),
            (own, other) => other.cmp(&own),
        }
    }
}

impl PartialOrd for Segment {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Pointer {
    type Err = PointerError;

    fn from_str(text: &str) -> Result<Self, PointerError> {
        let is_escaped = text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']));
        let is_valid = is_escaped && (text.is_empty() || text.starts_with('/'));
        is_valid.then(|| Self::parse(text)).ok_or(PointerError)
    }
}

impl<'de> Deserialize<'de> for Pointer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl PartialEq<&str> for Pointer {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl Hash for Pointer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for segment in &self.0 {
            match segment {
                Segment::Key { name, fingerprint, .. } if name.len() > KEY_CAP => {
                    fingerprint.hash(state)
                }
                Segment::Key { name, .. } if segment.index().is_none() => name.hash(state),
                _ => segment.index().hash(state),
            }
        }
    }
}

impl PartialEq<str> for Pointer {
    fn eq(&self, other: &str) -> bool {
        *self == Self::parse(other)
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|segment| {
            f.write_char('/')?;
            write!(f, "{}", printable(&escape(&segment.text()), usize::MAX))
        })
    }
}

impl fmt::Debug for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.redacted(), f)
    }
}

/// As a string, with any key cut after 256 characters and ended with a fingerprint of the whole.
impl Serialize for Pointer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.capped())
    }
}
