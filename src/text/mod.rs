//! Figures out of text. Nothing here knows of JSON or contracts.
//!
//! The `lexer` cuts text into tokens and looks each word up in the `lexicon`, which holds the data
//! files of `languages`. `scan` moves a `cursor` over the tokens and tries one grammar for each
//! kind of figure: `date`, `clock`, `relative`, `number` and `currency`. An `Index` keeps the result.
//! A `measure` or a `moment` is made of such figures, and is read in a `Layer` of its own.
//!
//! The reader fails closed. What can be read in two ways keeps both readings, and a figure beside
//! something that is not understood carries a `Doubt`.

mod calendar;
mod cardinal;
pub(crate) mod chars;
mod cldr;
mod clock;
mod currencies;
mod currency;
mod currency_symbols;
mod cursor;
mod date;
mod decimal;
mod digits;
mod figure;
mod index;
pub(crate) mod iso;
mod language;
mod languages;
mod lexer;
mod lexicon;
mod locale;
mod markup;
mod measure;
mod moment;
mod negative;
mod neighbours;
mod number;
mod relative;
mod scale;
mod scan;
mod units;
mod words;
mod zone;

pub(crate) use currencies::currencies;
pub(crate) use currency::has_decimals;
pub use decimal::Decimal;
pub use figure::Figure;
pub(crate) use figure::{Day, Doubt, Number, Unit, Value, Year};
pub(crate) use index::{Index, Layer};
pub use locale::{Locale, LocaleError};
pub(crate) use scan::is_negated_after;
pub(crate) use units::Size;
pub(crate) use words::{
    is_abbreviation, is_cents_word, is_conjunction, is_function_word, is_linking_word,
    is_preposition, is_rounding_word, is_small_word, is_sum_word, may_be_sum_word, ordinal,
};
