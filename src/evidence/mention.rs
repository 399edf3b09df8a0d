/// How one thing that a passage states relates to the proposed value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mention {
    /// It is the value.
    Same,
    /// It is another value, shown to the reviewer as this text.
    Other(String),
    /// It may be the value and may not, for the reason in this text.
    Unclear(String),
}
