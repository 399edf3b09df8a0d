//! Which counts a passage states. The expected readings are model-labelled.

use super::reading::counts;
use super::{NONE, flag};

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
        ("eight and one half", "8 and one"),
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
        ("ein bis zwei Seiten", "ein and 2"),
        ("8 Seiten oder eine App", "8"),
        ("8 oder eine App", "8"),
    ]);
    for source in [
        "ein Stück",
        "eine Kiste mit einem Exemplar",
        "1. Logo und ein Exemplar",
        "nur ein Bild",
        "a single page",
        "one page",
    ] {
        assert_eq!(flag::<u8, NONE>(source, 1), "ok", "for {source}");
    }
    assert!(flag::<u8, NONE>("eine Website in einer Woche", 1).starts_with("ambiguous"));
    assert!(flag::<u8, NONE>("eine Seite", 1).starts_with("ambiguous"));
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
        ("1,25,000", "125000"),
        ("1,250.000,5", "1,250.000,5"),
        ("1,250,5", "1,250,5"),
        ("1'25", "1'25"),
        ("8½", "8½"),
        ("8 ½", "8 ½"),
        ("8\n½", "8"),
        ("٨", "8"),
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
        ("5 k", "5000"),
        ("1,5 Mio. Besucher", "1500000"),
        ("3 hundred", "300"),
        ("2 Tsd", "2000"),
        ("2 bn", "2000000000"),
        ("at -8", "-8"),
        ("at −8", "-8"),
        ("(-8)", "-8"),
        ("minus acht", "-8"),
        ("pages - 8", "8"),
        ("Home/-8", "-8"),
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
    assert_eq!(flag::<u8, NONE>("a one-page site", 1), "ok");
}
