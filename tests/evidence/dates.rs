//! Dates in each spelling, and what a locale settles.

use anteroom::types::Date;
use serde_json::Value;

use super::reading::{days, states};
use super::{Citable, DE, GB, NONE, US};

#[test]
fn dates_are_read_in_the_usual_spellings() {
    for source in [
        "2027-01-15",
        "2027/1/15",
        "2027.01.15",
        "2027-01-15T10:00",
        "15.01.2027",
        "15. 1. 2027",
        "15.1.\n2027",
        "15-01-2027",
        "by 15 / 01 / 2027",
        "by January 15 (Friday), 2027",
        "01/15/2027",
        "01.15.2027",
        "15 Jan 2027",
        "15. Januar 2027",
        "15.Jänner 2027",
        "15-Jan-2027",
        "15/Jan/2027",
        "15JAN2027",
        "15 Jan. 2027",
        "Friday, 15th of January, 2027",
        "15ten Januar 2027",
        "the 15th day of January 2027",
        "January 15 2027",
        "Jan-15-2027",
        "January the 15th of 2027",
        "the fifteenth of January 2027",
        "January fifteenth, 2027",
        "am fünfzehnten Januar 2027",
        "15 January 2027 at 10:30",
        "8 pages by 15.01.2027.",
        "1«5.01.2027»",
        "«15 January» 2027",
        "15 «January 2027»",
        "20 or 15 January 2027",
        "15 - 15 January 2027",
    ] {
        days(&[(source, "2027-01-15")]);
    }
    days(&[
        ("twenty-first of May 2027", "2027-05-21"),
        ("1 may 2027", "2027-05-01"),
        ("1 May", "1 May"),
        ("May 1", "May 1"),
        ("04/04/2027", "2027-04-04"),
        ("31.02.2027", "31.02.2027"),
        ("30 February 2027", "30 February 2027"),
        ("32 January", ""),
        ("January", ""),
        ("eight January 2027", "2027-01-08"),
        ("15-17 January 2027", "2027-01-15 and 2027-01-17"),
        ("January 15 to 17, 2027", "2027-01-15 and 2027-01-17"),
        ("vom 15. bis zum 17. Januar 2027", "2027-01-15 and 2027-01-17"),
        ("15.–17.01.2027", "2027-01-15 and 2027-01-17"),
        ("15 3.", ""),
        ("15 Jan '27", "15 Jan '27"),
        ("15 January. 2027", "15 January"),
        ("15 Jan - 2027", "15 Jan"),
        ("2027-01", "2027-01"),
        ("1/2027", "1/2027"),
        ("bis 15.01. bitte", "15.01."),
        ("by 3/15", "3/15"),
        ("29.02.", "29.02."),
        ("3/15", ""),
        ("by 3-15", ""),
        ("15.01", ""),
        ("15. 01. bitte", ""),
        ("15.01. 27 Gäste", "15.01."),
        ("15.  1. 2027", ""),
        ("15 / 1 / 27", ""),
        ("15 / 1 - 2027", ""),
        ("1.15.01.2027", ""),
        ("15.01.2027.5", ""),
        ("15.01.2027-17.01.2027", "2027-01-15 and 2027-01-17"),
        ("15-01-2027-1", "2027-01-15"),
        ("1.13.27", ""),
        ("1/13/27", "1/13/27"),
        ("13/13/27", ""),
        ("15.01.202", ""),
        ("015.01.2027", ""),
    ]);
    let months = "January February March April May June July August September October November December \
                  Januar Februar März Apr Mai Juni Juli Aug Sept Oktober Nov Dezember";
    for (index, month) in months.split_whitespace().enumerate() {
        days(&[(&format!("2 {month} 2027"), &format!("2027-{:02}-02", index % 12 + 1))]);
    }
}

#[test]
fn a_declared_locale_settles_separators_and_order() {
    let (numbers, dates) =
        (["1.250", "1,250", "8.5"], ["03/04/2027", "03.04.2027", "15/04/2027", "04/15/2027"]);
    fn all<T: Citable, const L: usize>(
        unrelated: impl Into<Value> + Copy,
        sources: &[&str],
        expected: &[&str],
    ) {
        states::<T, L>(
            unrelated,
            &sources.iter().copied().zip(expected.iter().copied()).collect::<Vec<_>>(),
        );
    }
    all::<u8, NONE>(0, &numbers, &["1.250", "1,250", "8.5"]);
    all::<u8, DE>(0, &numbers, &["1250", "1.25", "8.5"]);
    all::<u8, GB>(0, &numbers, &["1.25", "1250", "8.5"]);
    all::<Date, NONE>(
        "1999-07-07",
        &dates,
        &["03/04/2027", "2027-04-03", "2027-04-15", "2027-04-15"],
    );
    all::<Date, GB>(
        "1999-07-07",
        &dates,
        &["2027-04-03", "2027-04-03", "2027-04-15", "2027-04-15"],
    );
    all::<Date, US>(
        "1999-07-07",
        &dates,
        &["2027-03-04", "03.04.2027", "2027-04-15", "2027-04-15"],
    );
}
