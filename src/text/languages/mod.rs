//! One data file for each language. To add one, write its file and list it here.

mod de;
mod en;
mod es;
mod fr;
mod it;
mod nl;
pub(super) mod others;
mod pt;

use super::language::Language;

pub(super) const LANGUAGES: &[Language] =
    &[en::ENGLISH, de::GERMAN, fr::FRENCH, es::SPANISH, it::ITALIAN, nl::DUTCH, pt::PORTUGUESE];
