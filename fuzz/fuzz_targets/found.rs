//! `Found`, `Labelled`, `Row` and `Table`, in any form and locale and on any date. A place is read in one way only, a
//! label or a row passes no figure that `Found` flags, and CRLF changes no verdict.
//!
//! The first line is a locale, a date and some choices, with spaces between. The rest is the source,
//! from which the proposed values are taken.

#![no_main]

use anteroom::evidence::{Format, Label, Labelled, Location, Source};
use anteroom::types::{Date, Time};
use anteroom::{Checked, Found, Request, Row, Sources, Table};
use anteroom_fuzz::{assert_no_marker, contract};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

struct Total;
impl Label for Total {
    const WORDS: &[&str] = &["total", "amount due", "pages", "Seiten"];
    const NOT: &[&str] = &["net total"];
}

/// Each pair is two readings of the same digits.
#[derive(Serialize, Deserialize, JsonSchema)]
enum Claims {
    Numbers([Found<f64>; 2]),
    Dates([Found<Date>; 2], [Found<Time>; 2]),
    Totals([Found<f64>; 2], [Found<Option<Labelled<f64, Total>>>; 3]),
    Rows(Line, [Row<Line>; 2]),
    Table(Table<Line>),
}
contract!(Claims, "claims");

#[derive(Serialize, Deserialize, JsonSchema)]
struct Line {
    item: Found<String>,
    price: Found<f64>,
}

/// The chosen one of the text's runs of such characters.
fn run(text: &str, choice: u8, is_part: fn(char) -> bool) -> Option<&str> {
    let runs = text.split(|c| !is_part(c)).filter(|run| run.contains(char::is_alphanumeric));
    runs.take(1 + usize::from(choice % 16)).last()
}

/// Digits of the text, with a point and with a comma as the decimal mark.
fn readings(text: &str, choice: u8) -> [f64; 2] {
    let digits = run(text, choice, |c| c.is_ascii_digit() || c == '.' || c == ',');
    let digits = digits.filter(|_| choice < 192).unwrap_or_default().trim_matches(['.', ',']);
    [digits.replace(',', ""), digits.replace('.', "").replace(',', ".")].map(|number| {
        // A small number may stand in words.
        number.parse().ok().filter(|&number| number < 1e12).unwrap_or(f64::from(choice % 32))
    })
}

fn claims(text: &str, [kind, first, second]: [u8; 3], today: Option<Date>) -> Claims {
    let [a, b] = readings(text, first);
    match kind % 4 {
        0 => Claims::Numbers([a, b].map(Found)),
        1 => {
            let part = |at| run(text, first % 8 + at, |c| c.is_ascii_digit())?.parse::<u8>().ok();
            let [x, y] = [0, 1].map(|at| part(at).unwrap_or(second >> at & 15));
            let year = today.map_or(2027, |today| today.get().year());
            let date = |month, day| Date::new(year, month, day).or(Date::new(2027, 1, 15)).unwrap();
            let time = |hour| Time::new(hour, y % 60, 0).unwrap();
            Claims::Dates(
                [date(x, y), date(y, x)].map(Found),
                [time(x % 12), time(x % 12 + 12)].map(Found),
            )
        }
        2 => {
            let [_, b] = readings(text, second);
            let totals = [Some(a), Some(b), None].map(|total| Found(total.map(Labelled::new)));
            Claims::Totals([a, b].map(Found), totals)
        }
        _ => {
            let item = run(text, second, char::is_alphabetic).unwrap_or("Tea");
            let line = || Line { item: Found(item.into()), price: Found(a) };
            if kind & 0x20 != 0 {
                let item = run(text, second / 16, char::is_alphabetic).unwrap_or("Cake");
                let other =
                    Line { item: Found(item.into()), price: Found(readings(text, second)[0]) };
                return Claims::Table(vec![line(), other].into());
            }
            Claims::Rows(line(), [Row(line()), Row(line())])
        }
    }
}

struct Verdict<'a> {
    checked: Checked<Claims>,
    text: &'a str,
}

impl Verdict<'_> {
    fn passes(&self, path: &str) -> bool {
        let is_near = |flagged: String| flagged.starts_with(path) || path.starts_with(&flagged);
        !self.checked.flags().iter().any(|flag| is_near(flag.path().to_string()))
    }

    /// Where the value stands, if it has no flag.
    fn places(&self, path: &str) -> &[Location] {
        if !self.passes(path) {
            return &[];
        }
        let found = self.checked.evidence().found().iter().find(|found| found.path() == path);
        found.unwrap_or_else(|| panic!("{path} has no flag and no place")).locations()
    }

    fn assert_apart(&self, [a, b]: [&str; 2]) {
        let others = self.places(b);
        let shared = self.places(a).iter().find(|place| others.contains(place));
        assert_eq!(shared, None, "{a} and {b} pass at one place");
    }

    /// A place of plain digits holds the value's digits, whatever scale or sign is around it.
    fn assert_digits(&self, path: &str, value: f64) {
        let significant = |text: &str| text.replace(['.', ','], "").trim_matches('0').to_owned();
        for place in self.places(path) {
            let written = &self.text[place.bytes.clone()];
            if written.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) {
                assert_eq!(significant(written), significant(&value.to_string()), "at {path}");
            }
        }
    }

    fn assert_sound(&self) {
        match self.checked.proposal() {
            Claims::Numbers([a, b]) => {
                self.assert_digits("/Numbers/0", a.0);
                self.assert_digits("/Numbers/1", b.0);
                if a.0 != b.0 {
                    self.assert_apart(["/Numbers/0", "/Numbers/1"]);
                }
            }
            Claims::Dates([a, b], _) => {
                self.assert_apart(["/Dates/1/0", "/Dates/1/1"]);
                if a.0 != b.0 {
                    self.assert_apart(["/Dates/0/0", "/Dates/0/1"]);
                }
            }
            Claims::Totals([a, b], _) => {
                let [first, second, null] =
                    ["/Totals/1/0", "/Totals/1/1", "/Totals/1/2"].map(|path| self.passes(path));
                assert!(!(first && second) || a.0 == b.0, "one label has two values");
                assert!(!(null && (first || second)), "a label has a value and none");
                for (passes, value, path) in
                    [(first, a.0, "/Totals/0/0"), (second, b.0, "/Totals/0/1")]
                {
                    // A label makes a count of the article in "eine Seite".
                    assert!(
                        !passes || value == 1.0 || self.passes(path),
                        "only the label passes it"
                    );
                }
                self.assert_digits("/Totals/1/0", a.0);
            }
            Claims::Table(lines) if self.passes("/Table") => {
                self.assert_apart(["/Table/0/price", "/Table/1/price"]);
                self.assert_digits("/Table/1/price", lines[1].price.0);
            }
            Claims::Table(_) => {}
            Claims::Rows(line, _) => {
                for place in
                    ["/Rows/0/item", "/Rows/1/0/item"].iter().flat_map(|at| self.places(at))
                {
                    // Tags, entities and escapes are not shown as they are written.
                    let written = &self.text[place.bytes.clone()];
                    let letters: String = written.matches(char::is_alphabetic).collect();
                    assert!(letters == line.item.0 || written.contains(['<', '&', '\\']));
                }
                if self.passes("/Rows/1/0") {
                    // A row also takes a cell as a whole text, whatever touches it.
                    assert!(self.passes("/Rows/0/price"), "only the row passes it");
                    self.assert_digits("/Rows/1/0/price", line.price.0);
                }
                if self.passes("/Rows/1") {
                    self.assert_apart(["/Rows/1/0/price", "/Rows/1/1/price"]);
                }
            }
        }
        let evidence = self.checked.evidence();
        for place in evidence.found().iter().chain(evidence.rivals()).flat_map(|c| c.locations()) {
            let start = self.text[..place.bytes.start].chars().count();
            assert_eq!(place.chars, start..start + self.text[place.bytes.clone()].chars().count());
        }
    }
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    let input = String::from_utf8_lossy(data);
    let Some((head, text)) = input.split_once('\n') else { return };
    let mut head = head.splitn(3, ' ');
    let locale = head.next().and_then(|tag| tag.parse().ok());
    let today = head.next().and_then(|date| date.parse().ok());
    let choices = *head.next().and_then(|rest| rest.as_bytes().first_chunk()).unwrap_or(&[0; 3]);

    let response = serde_json::to_string(&claims(text, choices, today)).unwrap();
    let check = |text: &str| {
        let source = locale.into_iter().fold(Source::retrieved(text), Source::with_locale);
        let source = today.into_iter().fold(source, Source::with_date);
        let format = (choices[0] & 0xC0 == 0xC0).then_some(Format::Csv);
        let source = format.into_iter().fold(source, Source::with_format);
        Request::<Claims>::new((), Sources::new().with("s", source)).check(&response)
    };
    let checked = match check(text) {
        Ok(checked) => checked,
        Err(rejection) => return assert_eq!(rejection.stage(), anteroom::Stage::Input),
    };
    assert_no_marker((&checked, checked.evidence()));
    if choices[0] & 0b11100 == 0 && text.contains('\n') && !text.contains('\r') {
        let flags = |checked: &Checked<Claims>| -> Vec<_> {
            checked.flags().iter().map(|flag| (flag.path().clone(), flag.code())).collect()
        };
        let with_returns = check(&text.replace('\n', "\r\n")).unwrap();
        assert_eq!(flags(&checked), flags(&with_returns), "CRLF changes the flags of {response}");
    }
    Verdict { checked, text }.assert_sound();
}
