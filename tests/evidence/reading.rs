//! What a passage states. The expected readings are model-labelled.

use anteroom::types::{Date, Money, Text};
use serde_json::{Value, json};

use super::{Citable, NONE, flag};
use crate::support::{changed, inquiry_about, read, valid_inquiry};

type Cents = Money<-99_999_999_999, 99_999_999_999>;

/// Asserts what a reviewer is told each passage states, when the value is none of it.
#[track_caller]
pub fn states<T: Citable, const LOCALE: usize>(
    unrelated: impl Into<Value> + Copy,
    cases: &[(&str, &str)],
) {
    let wrong: Vec<_> = cases
        .iter()
        .filter_map(|&(source, expected)| {
            let flag = flag::<T, LOCALE>(source, unrelated);
            let actual = flag
                .strip_prefix("differs: the quote states ")
                .unwrap_or(if flag.starts_with("not_stated") { "" } else { &flag });
            (actual != expected).then(|| format!("{source:?} states {actual:?}, not {expected:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

pub fn counts(cases: &[(&str, &str)]) {
    states::<i64, NONE>(777_777, cases);
}

pub fn amounts(cases: &[(&str, &str)]) {
    states::<Cents, NONE>(777_777, cases);
}

pub fn days(cases: &[(&str, &str)]) {
    states::<Date, NONE>("1999-07-07", cases);
}

#[test]
fn the_fixtures_are_flagged_as_labelled() {
    let mut count = 0;
    for case in read("values-and-quotes.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let reference = |field: &Value| json!({"source_id": "brief-01", "field": field, "quote": case["quote"]});
        let references = json!([
            reference(&json!("summary")),
            reference(&json!("category")),
            reference(&case["field"])
        ]);
        let path = format!("/{}", case["field"].as_str().unwrap());
        let changes = [
            ("/requested_pages", json!(null)),
            ("/deadline", json!(null)),
            (&*path, case["value"].clone()),
            ("/source_refs", references),
        ];
        let checked = inquiry_about(case["source"].as_str().unwrap())
            .check(&changed(&valid_inquiry(), &changes))
            .unwrap();
        let flagged: Vec<_> = checked.flags().iter().map(|flag| flag.path().to_string()).collect();
        assert_eq!(
            flagged,
            if case["flagged"] == true { vec![path] } else { vec![] },
            "for {case}"
        );
        count += 1;
    }
    assert_eq!(count, 46);
}

#[test]
fn a_flag_says_which_doubt_there_is() {
    let cases = [
        (flag::<u8, NONE>("acht Seiten, 8 Seiten", 8), "ok"),
        (flag::<u8, NONE>("acht Seiten", 9), "differs: the quote states 8"),
        (flag::<u8, NONE>("a few pages", 3), "not_stated: the quote does not state this value"),
        (flag::<u8, NONE>("8 pages, 9 shops", 8), "one_of_several: the quote also states 9"),
        (
            flag::<u8, NONE>("1, 2, 3, 4, 5, 6, 7", 0),
            "differs: the quote states 1, 2, 3, 4, 5 and more",
        ),
        (
            flag::<u16, NONE>("1.250 Stück", 1250),
            r#"ambiguous: the quote leaves it open: "1.250" may be 1250 or 1.25"#,
        ),
        (
            flag::<u16, NONE>("1.250 Stück, 3 Kisten", 1250),
            "one_of_several: the quote also states 3",
        ),
        (
            flag::<u8, NONE>("eine Website", 1),
            r#"ambiguous: the quote leaves it open: "eine" may be no exact count"#,
        ),
        (
            flag::<Date, NONE>("03/04/2027", "2027-03-04"),
            r#"ambiguous: the quote leaves it open: "03/04/2027" may have the day or the month first"#,
        ),
        (
            flag::<Date, NONE>("15 January", "2027-01-15"),
            r#"ambiguous: the quote leaves it open: "15 January" has no year"#,
        ),
        (
            flag::<Date, NONE>("January 2027", "2027-01-15"),
            r#"ambiguous: the quote leaves it open: "January 2027" has no day"#,
        ),
        (
            flag::<Date, NONE>("15.01.27", "2027-01-15"),
            r#"ambiguous: the quote leaves it open: "15.01.27" has no century"#,
        ),
        (
            flag::<Date, NONE>("03/04/27", "2027-03-04"),
            r#"ambiguous: the quote leaves it open: "03/04/27" may have the day or the month first"#,
        ),
        (flag::<Date, NONE>("15.01.27", "2028-01-15"), "differs: the quote states 15.01.27"),
        (flag::<Date, NONE>("15 January", "2027-02-15"), "differs: the quote states 15 January"),
        (flag::<f64, NONE>("2,50 kg", 2.5), "ok"),
        (flag::<f32, NONE>("0.1 kg", 0.2), "differs: the quote states 0.1"),
        (flag::<Option<u8>, NONE>("8", 9), "differs: the quote states 8"),
        (flag::<Option<u8>, NONE>("8", Value::Null), "ok"),
        (flag::<Text<1, 9>, NONE>("8", "nine"), "ok"),
    ];
    for (actual, expected) in cases {
        assert_eq!(actual, expected);
    }
}

#[test]
fn number_words_are_read_whole() {
    counts(&[
        ("EIGHT pages", "8"),
        ("twenty eight", "28"),
        ("twenty-\neight", "28"),
        ("a hundred and five", "105"),
        ("zero", "0"),
        ("two thousand three hundred", "2300"),
        ("twenty and five", "20 and 5"),
        ("eight, twenty", "8 and 20"),
        ("between one hundred and twenty", "100 and 20"),
        ("one hundred and more", "100"),
        ("an eight-page site", "8"),
        ("hundreds of pages", ""),
        ("tens", ""),
        ("twenty o", "20"),
        ("the eighth page", ""),
        ("often, tender, sixpence", ""),
        ("hundertzwanzig", "120"),
        ("einhundertundeins", "101"),
        ("hunderteine Seite", "101"),
        ("ein hundert", "100"),
        ("acht und zwanzig", "28"),
        ("zwischen acht und zwanzig", "8 and 20"),
        ("zwoelf", "12"),
        ("fuenf", "5"),
        ("zwo", "2"),
        ("ZWÖLF", "12"),
        ("fu\u{308}nf", "5"),
        ("acht\u{ad}zehn", "18"),
        ("dreißig", "30"),
        ("achtseitige Website", "8"),
        ("zweisprachig, einfach, Achtung, Nacht, Viertel", ""),
        ("außer Acht lassen", ""),
        ("die dritte Seite", ""),
        ("a dozen", "12"),
        ("two dozen", "24"),
        ("half a dozen", "6"),
        ("ein halbes Dutzend", "6"),
        ("ein Dutzend", "12"),
        ("half a page", ""),
        ("eine halbes Jahr", "1"),
        ("eine Million", "1000000"),
        ("zwei Millionen", "2000000"),
        ("eight and a half", "8.5"),
        ("eight and a logo", "8"),
        ("eight or a half", "8"),
        ("eight and one half", "8 and 1"),
        ("achteinhalb", "8.5"),
        ("eight point five", "8.5"),
        ("eight point plan", "8"),
    ]);
}

#[test]
fn an_article_or_a_pronoun_counts_only_when_nothing_else_does() {
    counts(&[
        ("eine Website mit acht Seiten", "8"),
        ("einen Shop, ein Blog, 8 Seiten", "8"),
        ("a single site with 8 pages", "8"),
        ("no one needs 8", "8"),
        ("one of our 8 shops", "8"),
        ("all-in-one, 8 pages", "8"),
        ("one site, 8 pages", "1 and 8"),
        ("the one hundred pages, 8", "100 and 8"),
        ("the two sites, 8", "2 and 8"),
        ("8 pages - one shop", "8 and 1"),
        ("ein bis zwei Seiten", "1 and 2"),
        ("8 Seiten oder eine App", "8"),
        ("8 oder eine App", "8"),
    ]);
    for source in [
        "eine Seite",
        "eine Website mit einer Seite",
        "1. Logo und eine Seite",
        "nur ein Bild",
        "a single page",
        "one page",
    ] {
        assert_eq!(flag::<u8, NONE>(source, 1), "ok", "for {source}");
    }
    assert!(flag::<u8, NONE>("eine Website in einer Woche", 1).starts_with("ambiguous"));
    assert!(flag::<u8, NONE>("no one knows", 1).starts_with("ambiguous"));
}

#[test]
fn digits_are_read_with_their_separators_signs_and_scales() {
    counts(&[
        ("1,250,000", "1250000"),
        ("1.250.000", "1250000"),
        ("1'250", "1250"),
        ("1’250.50", "1250.5"),
        ("1 250 000", "1250000"),
        ("1\u{202f}250,5", "1250.5"),
        ("1  250", "1 and 250"),
        ("1\t250", "1 and 250"),
        ("12 25", "12 and 25"),
        ("1234 567", "1234 and 567"),
        ("0 250", "0 and 250"),
        ("1.5 250", "1.5 and 250"),
        ("1.250,00", "1250"),
        ("0.250", "0.25"),
        ("1234.567", "1234.567"),
        ("8,5", "8.5"),
        ("a .5 share", "0.5"),
        ("Nr.5", "5"),
        ("End . 5", "5"),
        ("1.2.3.4", "1.2.3.4"),
        ("1,25,000", "1,25,000"),
        ("1,250.000,5", "1,250.000,5"),
        ("1,250,5", "1,250,5"),
        ("1'25", "1'25"),
        ("8½", "8½"),
        ("8 ½", "8 ½"),
        ("8\n½", "8 and ½"),
        ("٨", "٨"),
        ("²3", "²3"),
        ("1\u{200b}8", "18"),
        ("007", "7"),
        ("8pages", "8"),
        ("8x", "8"),
        ("x8", "8"),
        ("共8页", "8"),
        ("8+", "8"),
        ("(8)", "8"),
        ("5k", "5000"),
        ("5 k", "5"),
        ("1,5 Mio. Besucher", "1500000"),
        ("3 hundred", "300"),
        ("2 Tsd", "2000"),
        ("2 bn", "2000000000"),
        ("at -8", "-8"),
        ("at −8", "-8"),
        ("(-8)", "-8"),
        ("minus acht", "-8"),
        ("pages - 8", "8"),
        ("Home/-8", "8"),
        ("- 8 pages", "8"),
        ("99999999999999999999999999999999999999999", "99999999999999999999999999999999999999999"),
    ]);
    assert!(flag::<i8, NONE>("We need:\n-8 pages", 8).starts_with("ambiguous"));
    assert!(flag::<i8, NONE>("We need:\n-8 pages", -8).starts_with("ambiguous"));
}

#[test]
fn digits_in_dates_times_and_codes_are_no_count() {
    for other in [
        "by 9 March 2027",
        "bis 15.01.2027",
        "by 2027-01-15T10:00:00Z",
        "by March 9",
        "in March 2027",
        "bis 15.01.",
        "by 3/15",
        "01/2027",
        "at 10:30",
        "um 9 Uhr",
        "um 9.30 Uhr",
        "at 3pm",
        "at 9am 5th floor",
        "at 9 am",
        "at 3 p.m.",
        "at 5 o'clock",
        "in 2027",
        "since 1999",
        "in A4",
        "for DEMO-042",
        "B2B",
        "v1.2",
        "RE-2027/42",
        "in m²",
        "2nd draft",
        "in 3D",
    ] {
        counts(&[(&format!("8 pages {other}"), "8")]);
    }
    counts(&[
        ("8 may be enough", "8"),
        ("may 8 do", "8"),
        ("in March 8 pages", "8"),
        ("8 am 15.01.2027", "8"),
        ("A4, 8", "8"),
        ("A4:8", "8"),
        ("A4 8", "8"),
        ("bis 2000 Wörter", "2000"),
        ("8 pages, 2027 words", "8 and 2027"),
        ("8 in 3000", "8 and 3000"),
        ("8 in 200", "8 and 200"),
        ("8 in 2000.5", "8 and 2000.5"),
        ("8 bis 2000 €", "8 and 2000"),
        ("8 pages in 2000 €", "8 and 2000"),
        ("25:30", "25 and 30"),
        ("1:5", "1 and 5"),
        ("3 a piece", "3"),
        ("3 a m", "3"),
        ("8 pages for 900 €", "8 and 900"),
        ("9.30 points", "9.3"),
        ("2000-3000", "2000 and 3000"),
        ("2000-13", "2000 and 13"),
        ("2000.10", "2000.1"),
        ("13/2027", "13 and 2027"),
        ("5.2027", "5.2027"),
    ]);
}

#[test]
fn amounts_are_read_in_minor_units_and_bare_counts_are_no_rivals() {
    amounts(&[
        ("12,99 €", "12.99"),
        ("$1,250.00", "1250.00"),
        ("EUR12", "12.00"),
        ("1200", "1200.00"),
        ("12.5", "12.50"),
        ("0.1234", "0.1234"),
        ("3 x 12,99", "12.99"),
        ("3 for € 13", "13.00"),
        ("3 for 13 Euro", "13.00"),
        ("3 $12", "12.00"),
        ("3$ 12", "3.00 and 12.00"),
        ("3€12", "3.00 and 12.00"),
        ("3\n€ 12", "12.00"),
        ("12 €\n3 items", "12.00"),
        ("3 for 12,- each", "12.00"),
        ("3 for 12.– each", "12.00"),
        ("3 for 12, then", "3.00 and 12.00"),
        ("3 for 12- then", "3.00 and 12.00"),
        ("19 % MwSt. 2,47 €", "2.47"),
        ("7.5 percent on 20", "20.00"),
        ("99 cents", "0.99"),
        ("zwölf Euro", "12.00"),
        ("3 for 2 Mio. €", "2000000.00"),
        ("2 Mio. 3 Tage", "2000000.00 and 3.00"),
        ("12 euros and 50 cents", "12.50"),
        ("zwölf Euro fünfzig Cent", "12.50"),
        ("12 Euro 50", "12 Euro 50"),
        ("12 Euro und 50 Tassen", "12.00"),
        ("12 Euro 50 Euro", "12.00 and 50.00"),
        ("12 Euro 19 %", "12.00"),
        ("12 Euro 100 Cent", "12.00 and 1.00"),
        ("12,50 Euro 50 Cent", "12.50 and 0.50"),
        ("12 Euro ein Stück", "12.00"),
        ("12 € 50 Cent", "12.00 and 0.50"),
        ("12 Euro  50 Cent", "12.00 and 0.50"),
        ("credit -€12.99", "-12.99"),
        ("€-12.99", "-12.99"),
        ("-12.99", "-12.99"),
        ("-12 €", "-12.00"),
        ("12,99- €", "12,99"),
        ("12,99-13,99", "12.99 and 13.99"),
        ("1200 to «1300 €»", "1200.00 and 1300.00"),
        ("«€ 1200» to 1300", "1200.00 and 1300.00"),
        ("10 € bis «20 €»", "10.00 and 20.00"),
        ("Pos. 2 - «12,99 €»", "12.99"),
        ("Total: 12.10.", "12.10"),
        ("am 12.10. für 5,00", "5.00"),
        ("am 15.01.2027", ""),
        ("eine Rechnung", ""),
        ("3 for 1.250", "1.250"),
    ]);
    assert_eq!(flag::<Cents, NONE>("12,99 €", 1299), "ok");
    assert_eq!(flag::<Cents, NONE>("12,99 €", 129_900), "differs: the quote states 12.99");
    assert_eq!(flag::<Money<0, 9999, 0>, NONE>("¥1299", 1299), "ok");
    assert!(flag::<Cents, NONE>("12 Euro 50", 1250).starts_with("ambiguous"));
}

#[test]
fn vague_amounts_ordinals_and_times_state_no_count() {
    for (source, value) in [
        ("a few hundred pages", 100),
        ("ein paar «hundert Seiten»", 100),
        ("twenty-odd pages", 20),
        ("20 odd pages", 20),
        ("um acht Uhr", 8),
        ("at eight o'clock", 8),
        ("die 8. Seite", 8),
        ("bis zum 15.", 15),
        ("a one-off job", 1),
        ("einseitig beschrieben", 1),
        ("Geben Sie acht", 8),
        ("bis KW 12", 12),
        ("1. Umfang: offen", 1),
    ] {
        assert_ne!(flag::<u8, NONE>(source, value), "ok", "for {source}");
    }
    for source in [
        "1. Website with 8 pages",
        "2) eight pages",
        "8 pages by Q1 2027",
        "8 pages, open 24/7",
        "8 pages, one for each shop",
        "Option 2 - 8 pages",
        "Option 8",
        "Variante 2 8 Seiten",
        "Deadline: March\n8 pages",
        "Pages: 8\nMarch launch",
        "bis März 8 Seiten",
        "pages—8 in all",
        "８ pages",
        "a few, say eight",
        "several 8-page sites",
        "Seiten: 8. Danke",
        "8.\nDanke",
        "8) ",
        "Pages 8 March 21, 2027",
        "8 bis 21.03.2027",
        "option: 8",
        "die 8 Seiten",
    ] {
        assert_eq!(flag::<u8, NONE>(source, 8), "ok", "for {source}");
    }
    counts(&[
        ("Variante 2 120 Seiten", "120"),
        ("Option 2.5, 8", "2.5 and 8"),
        ("Option\n2, 8", "2 and 8"),
        ("24/8", "24 and 8"),
        ("ein Onepager, 8", "8"),
        ("acht-\nzehn", "18"),
        ("acht- zehn", "8 and 10"),
    ]);
    assert_eq!(
        [flag::<u8, NONE>("a one-page site", 1), flag::<u8, NONE>("ein Onepager", 1)],
        ["ok"; 2]
    );
}

#[test]
fn a_scale_or_a_part_of_one_is_never_left_out() {
    counts(&[
        ("half a million users", "500000"),
        ("half «a million» users", "500000"),
        ("a half-million users", "500000"),
        ("eine halbe «Million Nutzer»", "500000"),
        ("half of 8", "8"),
        ("a quarter of a million users", "million"),
        ("anderthalb Millionen", "Millionen"),
        ("2M users", "2M"),
        ("5 m of cable", "5"),
        ("5 k of cable", "5"),
        ("5 t of steel", "5"),
        ("flat 5 B", "5"),
        ("1.5B rows", "1.5B"),
        ("3 mil", "3 mil"),
        ("«5» lakh", "500000"),
        ("2 crore", "20000000"),
        ("1.5 trillion", "1500000000000"),
        ("negative «five» degrees", "-5"),
        ("250St. je Karton", "250"),
        ("two point five", "2.5"),
        ("zwei Komma fünf", "2.5"),
        ("two point ten", "two point ten"),
        ("two point zero five", "two point zero five"),
        ("two point five five", "two point five and 5"),
    ]);
    amounts(&[
        ("«€5»m budget", "5000000.00"),
        ("5 M €", "5000000.00"),
        ("$1.5B", "1500000000.00"),
        ("$3 mil", "3000000.00"),
        ("€ 5 k", "5000.00"),
        ("5 T€", "5000.00"),
        ("5 t € 12", "12.00"),
        ("5 m €12", "12.00"),
        ("$5 grand", "5000.00"),
        ("five grand", "five grand"),
        ("85p each", "0.85"),
        ("85¢ each", "0.85"),
        ("85 p", "85.00"),
        ("1.350,– Euro", "1350.00"),
        ("CHF 1,350.-", "1350.00"),
        ("1.350, -", "1.350"),
        ("1.350 ,-", "1.350"),
    ]);
    for (source, value) in [
        ("two thirds of the staff", 2),
        ("«two» thirds", 2),
        ("zwei Drittel", 2),
        ("one half", 1),
        ("2M users", 2),
        ("nur ein paar Stühle", 1),
        ("the 21st", 21),
    ] {
        assert_ne!(flag::<u8, NONE>(source, value), "ok", "for {source}");
    }
    for source in ["two third-party plugins", "2 half days", "ein paar Bilder, 2 Seiten"] {
        assert_eq!(flag::<u8, NONE>(source, 2), "ok", "for {source}");
    }
}

#[test]
fn an_amount_in_brackets_may_be_a_loss_where_it_stands_alone() {
    let code = |source| flag::<Cents, NONE>(source, 1200);
    for source in ["Net: ($12.00)", "Net   (12.00)", "Net\n(12.00)"] {
        assert!(code(source).starts_with("ambiguous"), "for {source}");
    }
    for source in ["the fee ($12.00) is due", "Net: ($12)", "Net: ($12.00 in all)"] {
        assert_eq!(code(source), "ok", "for {source}");
    }
}

#[test]
fn a_run_of_scales_across_a_line_break_is_no_panic() {
    assert_ne!(flag::<u8, NONE>("billionbillion-\nmilliarde", 1), "ok");
    counts(&[("acht-\nzehnte", ""), ("acht-\nzehnseitig", "18")]);
}
