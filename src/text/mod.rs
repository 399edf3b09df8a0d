//! Figures out of text. Nothing here knows of JSON or contracts.

mod cldr;
mod currencies;
mod locale;

pub(crate) use currencies::currencies;
pub(crate) use locale::Order;
pub use locale::{Locale, LocaleError};
