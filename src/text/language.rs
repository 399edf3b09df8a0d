//! The form of a language's data file.
//!
//! A [`Line`] gives some words a [`Role`]. In its text:
//!
//! | Written | Means |
//! |---|---|
//! | `one two` | Two entries. In a counting line, each has the next value |
//! | `zero\|nought` | Two spellings of one entry |
//! | `half_a` | A phrase. In a text, its words may be joined by spaces or by one of `- ' " . /` |
//! | `due?` | An ordinary word in another language, so it is trusted only in a source of this one |
//! | `dólar=dollar` | A currency's name, and the code, sign or English noun that it stands for |
//!
//! Words are in lower case. Each is also known without its accents, and with `ae` for `ä`.

use super::languages::LANGUAGES;

/// The language's part of a locale tag, padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tag([u8; 3]);

impl Tag {
    pub const fn of(code: &str) -> Self {
        Self(match *code.as_bytes() {
            [a, b] => [a, b, 0],
            [a, b, c, ..] => [a, b, c],
            _ => [0; 3],
        })
    }

    /// Its data file. A language that has none has no words and no switch set.
    pub fn language(self) -> &'static Language {
        LANGUAGES.iter().find(|language| language.tag == self).unwrap_or(&Language::PLAIN)
    }
}

pub(super) struct Language {
    pub tag: Tag,
    /// "achtundzwanzig", and not "twenty-eight".
    pub units_first: bool,
    /// "vingt et un", "treinta y dos".
    pub and_after_tens: bool,
    /// "soixante-douze".
    pub teens_after_tens: bool,
    /// Number words run together: "zweihundertdrei".
    pub compounds: bool,
    /// "March 9" is a day.
    pub month_first: bool,
    /// "3° piano" is an ordinal.
    pub ring_ordinals: bool,
    /// A scale word with a capital may begin a name: "Thousand Island".
    pub scales_in_names: bool,
    /// "8 o'clock" and "8:30" may be in the evening, whatever clock the region has.
    pub twelve_hour: bool,
    /// It is written everywhere. So its words turn up in other languages' sources, and its writers
    /// may not follow their region's separators.
    pub is_international: bool,
    /// Names of units that CLDR lacks, after the unit's id. Their case counts.
    pub units: &'static [(&'static str, &'static str)],
    pub lines: &'static [Line],
}

impl Language {
    pub const PLAIN: Self = Self {
        tag: Tag::of(""),
        units_first: false,
        and_after_tens: false,
        teens_after_tens: false,
        compounds: false,
        month_first: false,
        ring_ordinals: false,
        scales_in_names: false,
        twelve_hour: false,
        is_international: false,
        units: &[],
        lines: &[],
    };
}

pub(super) struct Line {
    pub role: Role,
    pub first: i16,
    pub step: i16,
    pub words: &'static str,
    /// Each word may also take one of these.
    pub endings: &'static str,
}

pub(super) const fn words(role: Role, words: &'static str) -> Line {
    valued(role, 0, words)
}

pub(super) const fn valued(role: Role, value: i16, words: &'static str) -> Line {
    counting(role, value, 0, words)
}

pub(super) const fn counting(role: Role, first: i16, step: i16, words: &'static str) -> Line {
    Line { role, first, step, words, endings: "" }
}

impl Line {
    pub const fn with_endings(self, endings: &'static str) -> Self {
        Self { endings, ..self }
    }
}

/// What a word does. Where the comment says "value", a line gives one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Its value: "eight", "doscientos".
    Cardinal,
    /// Its value: "eighth".
    Ordinal,
    /// 1, or just an article: "eine". With the value 1, it is the language's own word for 1: "un".
    Article,
    /// Surely 1, and yet no rival of another number: "a single".
    Single,
    /// Makes an article before it a count: "ein *Stück*".
    Counted,
    /// Makes "one" after it a pronoun: "*no* one".
    BeforePronoun,
    /// Makes "one" before it a pronoun: "one *of*".
    AfterPronoun,
    /// Stands before a scale, and its value is in halves: 2 for "*a* million", 1 for "*half a* million".
    Halves,
    /// Stands before a unit, and its value is in quarters: 4 for "*an* hour", 2 for "*half an* hour".
    Quarters,
    /// Makes a rate of the measure before it: "5 kg *per* box".
    Per,
    /// The same, if a unit follows: "5 km *die* Stunde".
    PerUnit,
    /// Makes a frequency of the unit after it: "*twice* a day".
    Times,
    /// Makes an area or a volume of the length before it: "5 mètres *carrés*".
    Squared,
    /// "eight *and a half*".
    AndAHalf,
    /// "a hundred *and* five".
    And,
    /// A spoken decimal point. Its value is the fewest digits that must follow.
    Point,
    /// "*minus* eight". With the value 1, it may also mean something else: Dutch "min".
    Minus,
    /// Multiplies by ten to its value: "million".
    Scale,
    /// A scale in the form that follows 1 only: German "Billion".
    SingularScale,
    /// A scale beside a currency, and perhaps one elsewhere: the M of "2M".
    ShortScale,
    /// A scale beside a currency only: the MM of "$5MM".
    MoneyScale,
    /// May be a scale, of a size that is not known. CLDR gives those of languages with no data file.
    ForeignScale,
    /// An everyday word that is a `ForeignScale` in some other language: "km".
    NoScale,
    /// Scales a number from brackets after it: "12 (in *thousands*)".
    ScaleNote,
    /// Multiplies by 12.
    Dozen,
    /// Divides the number before it: "two *thirds*". With the value 1, it does so only after 1.
    Fraction,
    /// Makes the scale after it inexact: "*a few* hundred".
    Vague,
    /// Makes the number before it inexact: "twenty-*odd*". With the value 1, it does so only to tens: "1990*s*".
    Roughly,
    /// Ends a compound and leaves its number alone: "acht*seitig*".
    Suffix,
    /// Follows digits: "2*nd*".
    OrdinalSuffix,
    /// Makes an ordinal of digits with a dot: "*die* 8. Seite".
    BeforeOrdinal,
    /// Its number is a name: "*Option* 2". With the value 1, that is all that it can be: "*KW* 12".
    Heading,
    /// A capital that makes a part of a year of the digit after it: "*Q*1 2027".
    PartOfYear,
    /// Its point ends a token even with no space after it: "*No*.4711". With the value 1, so does
    /// the point of any word that ends in it: "Rechnungs*nr*.4711".
    Abbreviation,
    /// Four digits after it are probably a year: "*since* 1999".
    BeforeYear,
    Percent,
    /// Hundredths of a currency. With the value 1, it must touch its number: "85*p*".
    Cents,
    /// The name of a currency.
    Currency,
    /// An ordinary word or name that is a currency's code in capitals: "top".
    LikeCode,
    /// A code after it is surely a currency: "*Currency*: TOP".
    BeforeCode,
    /// Says in what amounts are given: "prices *in* RON", "(*in* thousands)".
    In,
    /// Names a sum: "total".
    Sum,
    /// Says that an amount was rounded: "rounding".
    Rounding,
    /// Stands between a count and a price: "3 *à* 12,50 €".
    Each,
    /// Says that a dollar or a peso beside it may not be the local one: "$5 *Canadian*".
    Nationality,
    /// Says on which side of a ledger an amount stands: "CR".
    Ledger,
    /// Joins the ends of a range.
    To,
    /// Joins alternatives.
    Or,
    /// Makes the next "and" join the ends of a range.
    Between,
    /// May follow a `To` or an `Or`: "8 or *maybe* 9".
    Hedge,
    /// Denies the next figure.
    Negation,
    /// Ends a negation: "not *later than*", "not eight *but*".
    EndOfNegation,
    /// A phrase that holds no figure, though it seems to: "guten Morgen".
    Idiom,
    /// A preposition, conjunction or the like, which no number counts: "on the 12th *please*".
    Function,
    /// Ties a name to its value: "the weight *is* 5 kg", "invoice *number* 42".
    Linking,
    /// Begins another clause: "but", "weil".
    Clause,
    /// Its value is from 1 to 12.
    Month,
    /// A month that is also a verb, and so needs its capital: "may".
    Verb,
    /// Its value is from 0 for Monday.
    Weekday,
    /// May stand between the parts of a date: "15th *of* January".
    InDate,
    /// An ordinal after it is a day: "*the* 11th". With the value 1, so are plain digits: "*le* 11".
    BeforeDay,
    /// A month after it has no day: "*in* March 8 pages".
    BeforeMonth,
    /// Its value is the days from today: "tomorrow".
    DayOffset,
    /// Its value is the weeks from this one: "next week".
    WeekOffset,
    /// Its value is the months from this one: "of next month".
    MonthOffset,
    /// Stands beside a weekday, with the value -1, 0 or 1: "last", "this", "next".
    Which,
    /// Stands before or after a span of days, with the value 1 or -1: "*in* 3 days", "3 days *ago*".
    Distance,
    /// Moves a date by the span before it: "the day *before* 4 March".
    Shift,
    /// Its value is its length in days: "week".
    Days,
    /// "*at* 7".
    At,
    /// "7 *o'clock*". With the value 1, it may also be a length of time: "7 *h*".
    OClock,
    /// Its value is 0 for "am" and 12 for "pm".
    Meridiem,
    /// May be short for "pm": "7:30*p*".
    ShortMeridiem,
    /// A part of the day. Its value is the first of the twelve hours that it may mean.
    Period,
    /// Its value is the hour: "noon".
    NamedHour,
    /// Its value is in minutes, to be added to the hour after it: 15 for "quarter past", -30 for "halb".
    BeforeHour,
    /// Its value is in minutes, to be added to the hour before it: 30 for "y media".
    AfterHour,
    /// Joins minutes to the hour after them, with the value 1 or -1: "ten *past* 7", "ten *to* 7".
    MinutesFirst,
    /// Joins an hour to the minutes after it, with the value 1 or -1: "las 7 *menos* diez".
    HourFirst,
    /// The zero of "seven *oh* five".
    Oh,
    /// "ten *minutes* past 7".
    Minutes,
    /// A year or a part of one, which "next" or "last" may move a date to: "next *spring*".
    Year,
    /// A time zone. Its value is in minutes east of UTC. With `cst=US`, it has that only in this region.
    Zone,
    /// A time zone whose offset changes with the season: "Eastern".
    SeasonalZone,
    /// Follows the name of a zone's place: "London *time*".
    AfterZone,
    /// Stands before it: "*heure de* Paris".
    BeforeZone,
    /// Says that a zone is the writer's: "*my* time".
    OwnZone,
    /// Begins a zone's id: "*Europe*/Berlin".
    Continent,
}

/// A set of roles.
#[derive(Clone, Copy, Default)]
pub(super) struct Roles(u128);

impl Roles {
    pub const fn of(mut roles: &[Role]) -> Self {
        let mut bits = 0;
        while let [role, rest @ ..] = roles {
            (bits, roles) = (bits | 1 << *role as u8, rest);
        }
        Self(bits)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn has(self, role: Role) -> bool {
        self.0 >> role as u8 & 1 == 1
    }

    #[inline]
    pub fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
