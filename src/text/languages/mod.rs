//! One data file for each language. To add one, write its file and list it here.

mod de;
mod en;
mod es;
mod fr;
mod it;
mod nl;
mod pt;

use super::language::Language;

pub(super) const LANGUAGES: &[Language] =
    &[en::ENGLISH, de::GERMAN, fr::FRENCH, es::SPANISH, it::ITALIAN, nl::DUTCH, pt::PORTUGUESE];
