//! Units of measure, their sizes and their names.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::cldr::{UNIT_NAMES, UNITS};
use super::cursor::Cursor;
use super::decimal::Decimal;
use super::figure::Measure;
use super::language::{Role, Tag};
use super::languages::LANGUAGES;
use super::lexer::Gap;

/// The most tokens in a name: `c. à s.`, "Imp. fluid ounces".
const LONGEST_NAME: usize = 5;

/// Units that CLDR lacks, in the form of its rows.
const FURTHER_UNITS: [&str; 8] = [
    "whole concentr 1",
    "basis-point concentr 0.0001",
    "quarter-hour duration 900",
    "half-hour duration 1800",
    "kibibyte digital 8192",
    "mebibyte digital 8388608",
    "gibibyte digital 8589934592",
    "tebibyte digital 8796093022208",
];

/// Units whose size in CLDR holds only in the United States.
const AMERICAN: [&str; 8] =
    ["teaspoon", "tablespoon", "cup", "fluid-ounce", "pint", "quart", "gallon", "ton"];

/// Where some of those have an imperial size.
const IMPERIAL_REGIONS: [&str; 2] = ["GB", "IE"];

/// What a unit measures. The base units are 1, the second, metre, kilogram, litre and bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Dimension {
    Ratio,
    Duration,
    Length,
    Mass,
    Volume,
    Data,
}

/// A unit of a fixed size, as a proposed value has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Size {
    dimension: Dimension,
    /// In the dimension's base unit.
    pub in_base_unit: Decimal,
}

impl Size {
    pub fn of(id: &str) -> Option<Self> {
        let unit = by_id(id)?;
        Some(Self { dimension: unit.dimension, in_base_unit: unit.size? })
    }

    /// Whether both have one dimension.
    pub fn fits(self, measure: &Measure) -> bool {
        self.dimension == measure.dimension
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Unit {
    pub id: &'static str,
    pub dimension: Dimension,
    /// In the base unit. A month has none.
    pub size: Option<Decimal>,
}

/// What a name in a text may stand for. All have one dimension.
pub(super) struct Named<'a> {
    pub units: Vec<Unit>,
    /// Its size differs by country, and the locale does not settle it.
    pub is_regional: bool,
    pub end: Cursor<'a>,
}

struct Name {
    language: Tag,
    spelling: String,
    unit: Unit,
}

static BY_ID: LazyLock<HashMap<&str, Unit>> = LazyLock::new(|| {
    let parse = |row: &'static str| {
        let mut cells = row.split(' ');
        let id = cells.next()?;
        let dimension = match cells.next()? {
            "concentr" => Dimension::Ratio,
            "duration" => Dimension::Duration,
            "length" => Dimension::Length,
            "mass" => Dimension::Mass,
            "volume" => Dimension::Volume,
            _ => Dimension::Data,
        };
        Some((id, Unit { id, dimension, size: Decimal::parse(cells.next()?) }))
    };
    UNITS.rows().chain(FURTHER_UNITS).filter_map(parse).collect()
});

/// By their [`spelling`] in lower case.
static NAMES: LazyLock<HashMap<String, Vec<Name>>> = LazyLock::new(|| {
    let mut names = HashMap::<_, Vec<_>>::default();
    let mut add = |language, id: &str, name: &str| {
        let spelling = spelling(name);
        let name = BY_ID.get(id).map(|&unit| Name { language, spelling: spelling.clone(), unit });
        names.entry(spelling.to_lowercase()).or_default().extend(name);
    };
    for mut cells in UNIT_NAMES.rows().map(|row| row.split('\t')) {
        let (language, id) = (cells.next().unwrap_or_default(), cells.next().unwrap_or_default());
        cells.for_each(|name| add(Tag::of(language), id, name));
    }
    for language in LANGUAGES {
        for (id, words) in language.units {
            words.split_whitespace().for_each(|name| add(language.tag, id, name));
        }
    }
    names
});

/// The first words of the names that go on: "fl" of "fl oz", and "m" of "m3".
static FIRST_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let splits = NAMES.keys().filter_map(|name| name.split_once(|c: char| !c.is_alphabetic()));
    splits.map(|(first, _)| first).collect()
});

/// Without accents, and with one space for whatever parts two words: `fl.oz.` is "fl oz", `m³` "m3".
fn spelling(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return name.into();
    }
    let plain: String = name.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let words = plain.split([' ', '.', '-', '_']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").replace('ß', "ss")
}

pub(super) fn by_id(id: &str) -> Option<Unit> {
    BY_ID.get(id).copied()
}

/// The longest name of a unit at `start`.
pub(super) fn at(start: Cursor<'_>) -> Option<Named<'_>> {
    (start.is_word() || start.is_mark("%‰")).then_some(())?;
    if !FIRST_WORDS.contains(&*spelling(start.text()).to_lowercase()) {
        return named(start, start.next());
    }
    let is_inside = |at: &Cursor| start.distance_to(*at) == 0 || at.gap() <= Gap::Space;
    let tokens: Vec<_> = start.rest_of_text().take(LONGEST_NAME).take_while(is_inside).collect();
    let lasts = tokens.into_iter().rev().filter(|last| !last.is_mark(".-"));
    lasts.map(Cursor::next).find_map(|end| named(start, end))
}

fn named<'a>(start: Cursor<'a>, end: Cursor<'a>) -> Option<Named<'a>> {
    // Each part of a compound number word has the span of all of it.
    (end.gap() != Gap::Inside).then_some(())?;
    let written = spelling(start.text_to(end));
    let letters = written.chars().count();
    // Short words of other languages, such as Italian "once", are likely to mean something else.
    let is_trusted = |name: &&Name| match start.language() {
        _ if name.language.language().is_international => true,
        Some(own) => own == name.language || letters >= 5,
        None => letters >= 3,
    };
    let mut names: Vec<_> = NAMES.get(&written.to_lowercase())?.iter().filter(is_trusted).collect();
    let mut prefer = |is_better: &dyn Fn(&Name) -> bool| {
        let has_better = names.iter().any(|name| is_better(name));
        names.retain(|name| !has_better || is_better(name));
        has_better
    };
    // `Mb` and `MB` differ, `KG` is `kg`, and `M` is no metre.
    if letters <= 2 && !prefer(&|name| name.spelling == written) && letters == 1 {
        return None;
    }
    prefer(&|name| Some(name.language) == start.language());
    prefer(&|name| name.unit.size.is_some());
    prefer(&|name| !AMERICAN.contains(&name.unit.id));
    let first = names.first()?.unit;
    // "5 in the morning".
    let is_preposition = !start.touches()
        && start.is(Role::Function)
        && start.distance_to(end) == 1
        && end.gap() <= Gap::Space
        && (end.is_word() || end.is_digits());
    if is_preposition || names.iter().any(|name| name.unit.dimension != first.dimension) {
        return None;
    }
    let mut units: Vec<_> = names.iter().map(|name| name.unit).collect();
    units.sort_by_key(|unit| unit.id);
    units.dedup();
    let mut is_regional = false;
    if AMERICAN.contains(&first.id) {
        let locale = start.setting().locale;
        let imperial = by_id(&format!("{}-imperial", first.id));
        match (locale.as_ref().and_then(|locale| locale.region()), imperial) {
            (Some("US"), _) => {}
            (Some(region), Some(unit)) if IMPERIAL_REGIONS.contains(&region) => units = vec![unit],
            _ => {
                units.extend(imperial);
                is_regional = true;
            }
        }
    }
    Some(Named { units, is_regional, end })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_in_a_data_file_has_its_unit() {
        let mut ids = LANGUAGES.iter().flat_map(|language| language.units).map(|(id, _)| *id);
        assert_eq!(ids.find(|id| by_id(id).is_none()), None);
    }
}
