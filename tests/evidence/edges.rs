//! A quote cannot hide the rest of a token, a range or an alternative.

use anteroom::types::{Date, Verbatim};
use serde_json::json;

use super::reading::{amounts, counts, days};
use super::{NONE, check, flag};

#[test]
fn a_quote_cannot_cut_a_number_or_a_range() {
    counts(&[
        ("1«8 pages»", "18"),
        ("«need 1»8", "18"),
        ("1,«250»,000", "1250000"),
        ("1 «250»", "1250"),
        ("one hundred and «twenty»", "120"),
        ("«twenty»  \n eight", "28"),
        ("«acht»zehn", "18"),
        ("«2» million", "2000000"),
        ("«2» Mio", "2000000"),
        ("«eight» and a half", "8.5"),
        ("at -«8»", "-8"),
        ("minus «8»", "-8"),
        ("«9» March 2027", ""),
        ("March «9»", ""),
        ("DEMO-«042»", ""),
        ("7 shops, «8 pages», 9 posts", "8"),
        ("7«, and »9", ""),
        ("8 to «10 pages»", "8 and 10"),
        ("«8»-10", "8 and 10"),
        ("2 Mio bis «3 Mio»", "2000000 and 3000000"),
        ("«eight» and a half to ten", "8.5 and 10"),
        ("8 – «10»", "8 and 10"),
        ("«acht» oder neun", "8 and 9"),
        ("8/«9»", "8 and 9"),
        ("between 8 and «10»", "8 and 10"),
        ("between twenty five and «30»", "25 and 30"),
        ("8 and «10»", "10"),
        ("8 / «9»", "9"),
        ("8 -«9»", "-9"),
        ("8- «9»", "9"),
        ("8 up to «10»", "8 and 10"),
        ("7\n- «8»", "8"),
        ("between 8, «10»", "10"),
    ]);
}

#[test]
fn where_a_quote_also_stands_whole_that_place_is_read() {
    assert_eq!(flag::<u8, NONE>("Not 18 pages, «8 pages».", 8), "ok");
    assert_eq!(flag::<u8, NONE>("«We need 1», not We need 18", 1), "ok");
    assert_eq!(
        flag::<u8, NONE>("1«8 pages» or 28 pages", 18),
        "one_of_several: the quote also states 28"
    );
}

#[test]
fn verbatim_text_must_stand_in_its_quote_as_a_whole_token() {
    let cases = [
        ("Invoice «RE-2027-0042».", "RE-2027-0042", "ok"),
        ("Nr.«4711», vom 15.01.2027", "4711", "ok"),
        ("(«RE-00»42)", "RE-0042", "ok"),
        ("RE-«0042»", "RE-0042", "ok"),
        ("4711,paid", "4711", "ok"),
        ("x,4711", "4711", "ok"),
        ("4711- paid", "4711", "ok"),
        ("請求書4711号", "4711", "ok"),
        ("東京都庁", "東京", "ok"),
        ("no#4711", "#4711", "ok"),
        ("RE-2027-0042", "RE-2027-0043", "differs"),
        ("RE-1 replaces RE-2", "RE-1", "one_of_several"),
        ("«RE-004»2", "RE-004", "not_stated"),
        ("RE–«0042»", "0042", "not_stated"),
        ("1.4711", "4711", "not_stated"),
        ("4711,50", "4711", "not_stated"),
        ("example.org", "example", "not_stated"),
        ("Cafe\u{301}", "Cafe", "not_stated"),
        ("re-0042", "RE-0042", "not_stated"),
        ("4711«;;»4711", "4711", "not_stated"),
        ("authorised—RMA-20931—label", "RMA-20931", "ok"),
        ("Acme Inc. and others", "Acme Inc.", "ok"),
        ("SN88204-B", "SN88204-", "not_stated"),
        ("code E-23", "-23", "not_stated"),
        ("version 4.12.1", "4.12.", "not_stated"),
        ("bob+tag@example.org", "tag@example.org", "not_stated"),
        ("a Cafe\u{301} b", "Cafe\u{301}", "ok"),
        ("a b", " ", "not_stated"),
        ("Acme\nLtd", "Acme Ltd", "not_stated"),
    ];
    for (source, value, expected) in cases {
        assert!(
            flag::<Verbatim<String>, NONE>(source, value).starts_with(expected),
            "for {value} in {source}"
        );
    }
    assert_eq!(
        check::<Verbatim<String>, NONE>("Acme\nLtd", json!("Acme Ltd"), true).unwrap().flags(),
        []
    );
}

#[test]
fn an_alternative_is_a_rival_however_it_is_worded() {
    counts(&[
        ("8 bis ca. «10 Seiten»", "8 and 10"),
        ("eight or maybe «nine»", "8 and 9"),
        ("acht, «neun Seiten»", "8 and 9"),
        ("acht- bis «zehnseitig»", "8 and 10"),
        ("ein Stück oder zwei", "1 and 2"),
        ("ein, zwei Seiten", "ein and 2"),
        ("acht, «zehn»", "10"),
        ("8, «9»", "9"),
        ("acht; «neun»", "9"),
        ("8 shops to «10»", "10"),
        ("8, or «10»", "10"),
        ("8- and «10»", "10"),
        ("8. bis «10»", "10"),
    ]);
    for source in [
        "15 January 2027 or the 22nd",
        "15.01.2027 oder am 22.",
        "Freitag, 14. oder Samstag, 15. Januar 2027",
    ] {
        assert!(
            flag::<Date, NONE>(source, "2027-01-15").starts_with("one_of_several"),
            "for {source}"
        );
    }
    assert!(flag::<Date, NONE>("15 January 2027/2028", "2027-01-15").starts_with("ambiguous"));
    for source in [
        "Phase 2 - 15 January 2027",
        "2027-Jan-15",
        "2027 January 15",
        "15. Januar des Jahres 2027",
        "Pages: 8\nJanuary 15, 2027",
        "the 25th anniversary, 15 January 2027",
        "2026 January 15, 2027",
        "15.01.2027, our 2nd",
        "15.01.2027 am 3",
        "15.01.2027, the 3rd 100",
    ] {
        days(&[(source, "2027-01-15")]);
    }
}

#[test]
fn a_figure_ends_where_its_last_part_does() {
    counts(&[
        ("8 pages, 2nd 5", "8 and 5"),
        ("1. 5", "1 and 5"),
        ("Thanks all, at 10:30:15 we need 8", "8"),
        ("open 24/7 with 8", "8"),
        ("«eight and a half» or so, 3", "8.5"),
        ("eight and a «half»", "8.5"),
        ("we need 2 Mio. 3", "2000000 and 3"),
        ("8«.» 9", ""),
        ("8 pages (one shop)", "8 and 1"),
        ("8 pages, re- one shop", "8 and 1"),
        ("8 pages, 1/2.", "8, 1 and 2"),
        ("8. or «9»", "9"),
        ("8 max «9» 10", "9"),
        ("8 bis max «10»", "8 and 10"),
        ("8 bis max ! «10»", "10"),
        ("eight, «9»", "9"),
        ("8, «nine»", "8 and 9"),
        ("twenty    «eight»", "28"),
        ("«one hundred» and twenty five", "125"),
        ("2 Mio«.» pages", ""),
        ("2 Mio«!» €", ""),
    ]);
    amounts(&[
        ("12 euros and 50 «cents»", "12.50"),
        ("3 € 12, 4", "3 € 12"),
        ("3 €, 4", "3.00"),
        ("3 €.4", "3.00"),
        ("3 EUR/kg 4", "3.00"),
    ]);
    days(&[
        ("15 January 2027/2028/2029", "2027-01-15"),
        ("x/15.01.2027/28", "2027-01-15"),
        ("15:01:2027", ""),
        ("15 .01.2027", ""),
        ("15 day January 2027", "January 2027"),
        ("15. of January 2027", "2027-01-15"),
        ("15.–17. 01 2027", ""),
        ("15.  1.2027", ""),
        ("15. 1.  2027", "2027-01-15"),
    ]);
}

#[test]
fn a_figure_takes_in_no_more_than_its_own_tokens() {
    counts(&[
        ("8 March", ""),
        ("due on 8 March", ""),
        ("we will meet at 10:30 about 8 pages", "8"),
        ("an 8 day trip March 2027", "8"),
        ("5 m €12", "5 and 12"),
        ("ab10:30", ""),
        ("this is the 2nd 8 pages", "8"),
    ]);
}

#[test]
fn words_that_move_a_figure_leave_it_in_doubt() {
    for source in ["the day before 4 March 2027", "zwei Tage nach dem 4. März 2027"] {
        assert!(flag::<Date, NONE>(source, "2027-03-04").starts_with("ambiguous"), "for {source}");
    }
    assert_eq!(flag::<Date, NONE>("for 3 days from 4 March 2027", "2027-03-04"), "ok");
    for (source, value) in [("four score", 4), ("$12 G", 12), ("$1O.50", 1), ("$1O.50", 50)] {
        assert_ne!(flag::<u8, NONE>(source, value), "ok", "for {source}");
    }
}

#[test]
fn a_falling_pair_is_a_range_only_as_a_change() {
    counts(&[("order «42» to 9 Dock Road", "42"), ("from «10» to 8 pages", "10 and 8")]);
}
