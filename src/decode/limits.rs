use crate::rejection::{Rejection, Stage};

/// How much work a response may cause.
///
/// ```
/// use anteroom::{Limits, Stage};
///
/// let limits = Limits::DEFAULT.with_max_bytes(4);
/// assert_eq!(limits.decode::<Vec<u8>>(b"[1,2]").unwrap_err().stage(), Stage::Input);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    bytes: usize,
    depth: usize,
    findings: usize,
}

impl Limits {
    /// 1 MiB, which is more than a model writes in one answer; 64 levels, which fit any thread's
    /// stack; and 100 findings, which is more than one retry can mend.
    pub const DEFAULT: Self = Self { bytes: 1 << 20, depth: 64, findings: 100 };

    /// For JSON that has been through other limits already.
    pub(crate) const WIDEST: Self =
        Self::DEFAULT.with_max_bytes(usize::MAX).with_max_depth(usize::MAX);

    /// Sets the largest response in bytes. More than 1 GiB counts as 1 GiB.
    #[must_use]
    pub const fn with_max_bytes(self, bytes: usize) -> Self {
        // Offsets into the text are 32 bits wide.
        Self { bytes: at_most(bytes, 1 << 30), ..self }
    }

    /// Sets how deeply arrays and objects may nest. More than 120 counts as 120.
    #[must_use]
    pub const fn with_max_depth(self, depth: usize) -> Self {
        // serde_json gives up at 128.
        Self { depth: at_most(depth, 120), ..self }
    }

    /// Sets how many findings a rejection keeps. Zero counts as one.
    #[must_use]
    pub const fn with_max_findings(self, findings: usize) -> Self {
        Self { findings: if findings == 0 { 1 } else { findings }, ..self }
    }

    /// The largest response in bytes. Accepted one byte more is enough to get the refusal.
    pub const fn max_bytes(&self) -> usize {
        self.bytes
    }

    /// How deeply arrays and objects may nest.
    pub const fn max_depth(&self) -> usize {
        self.depth
    }

    /// How many findings a rejection keeps.
    pub const fn max_findings(&self) -> usize {
        self.findings
    }

    #[inline]
    pub(crate) fn admit(&self, bytes: &[u8]) -> Result<(), Rejection> {
        if bytes.len() > self.bytes { Err(self.too_large()) } else { Ok(()) }
    }

    pub(crate) fn too_large(&self) -> Rejection {
        Rejection::whole(
            Stage::Input,
            "too_large",
            format!("expected at most {} bytes", self.bytes),
        )
    }

    pub(crate) fn too_deep(&self) -> Rejection {
        let message = format!("expected at most {} levels of nesting", self.depth);
        Rejection::whole(Stage::Parse, "too_deep", message)
    }
}

const fn at_most(value: usize, cap: usize) -> usize {
    if value.saturating_sub(cap) == 0 { value } else { cap }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
