use anteroom::audit::Normalization;
use anteroom::{Checked, Cited, Rejection, Request, Sources};
use proptest::prelude::*;
use serde_json::json;

use crate::support::seeded;

types! { struct Quotes(Vec<Cited<bool>>); }
contract!(Quotes);

fn check(
    source: &str,
    quotes: &[impl AsRef<str>],
    fold: bool,
) -> Result<Checked<Quotes>, Rejection> {
    let cited: Vec<_> = quotes
        .iter()
        .map(|quote| json!({"value": true, "source_id": "s", "quote": quote.as_ref()}))
        .collect();
    Request::new((), Sources::new().user("s", source)).with_fold_quotes(fold).check(&json!(cited))
}

/// The text at each place where a quote was found.
fn found<'a>(source: &'a str, quote: &str, fold: bool) -> Vec<&'a str> {
    let Ok(checked) = check(source, &[quote], fold) else { return Vec::new() };
    checked.evidence().citations()[0]
        .locations()
        .iter()
        .map(|location| &source[location.bytes.clone()])
        .collect()
}

#[test]
fn each_place_has_its_bytes_and_its_code_points() {
    let sources = Sources::new().user("a", "😀 ä b ä").user("b", "é ä");
    let cite = |id| json!({"value": true, "source_id": id, "quote": "ä"});
    let checked =
        Request::<Quotes>::new((), sources).check(&json!([cite("b"), cite("a")])).unwrap();
    let all = checked.evidence().citations().iter().flat_map(|citation| citation.locations());
    assert_eq!(
        all.map(|l| (l.bytes.clone(), l.chars.clone())).collect::<Vec<_>>(),
        [(3..5, 2..3), (5..7, 2..3), (10..12, 6..7)]
    );
    assert_eq!(
        serde_json::to_value(checked.evidence()).unwrap()[0],
        json!({"path": "/0/value", "source_id": "b", "locations": [{"start": 2, "end": 3}], "compared": false})
    );
}

#[test]
fn places_are_capped_at_sixteen() {
    for (count, has_more) in [(16, false), (17, true)] {
        let checked = check(&"ab ".repeat(count), &["ab"], false).unwrap();
        let citation = &checked.evidence().citations()[0];
        assert_eq!((citation.locations().len(), citation.has_more_locations()), (16, has_more));
    }
}

#[test]
fn folding_evens_out_space_typography_and_composition() {
    let cases = [
        ("The oven\r\n   failed.", "oven failed", "oven\r\n   failed"),
        ("a\u{a0}b", " a \n b ", "a\u{a0}b"),
        ("a\tb  c", "b c", "b  c"),
        ("It’s „soft“ – «so»", "'s \"soft\" - \"so", "’s „soft“ – «so"),
        ("say \"hi\"", "“hi”", "\"hi\""),
        ("a  Ba\u{308}ckerei x", "Bäckerei", "Ba\u{308}ckerei"),
        ("x Bäckerei", "Ba\u{308}ck", "Bäck"),
        ("\u{1112}\u{1161}\u{11AB}!", "한", "\u{1112}\u{1161}\u{11AB}"),
        ("x\u{323}\u{307}", "x\u{307}\u{323}", "x\u{323}\u{307}"),
        ("“q\u{307}\u{323}”", "\"q", "“q\u{307}\u{323}"),
        ("a\u{2000}\u{2000}b", "a b", "a\u{2000}\u{2000}b"),
        ("a\u{2000}b", "a b", "a\u{2000}b"),
    ];
    for (source, quote, place) in cases {
        assert_eq!(
            (found(source, quote, false), found(source, quote, true)),
            (vec![], vec![place]),
            "for {quote:?}"
        );
    }
    assert_eq!(found("a\nb,a b,a  b", "a b", true), ["a\nb", "a b", "a  b"]);
    assert_eq!(found("a\nba ba\nb", "a b", true), ["a\nb", "a b", "a\nb"]);
}

#[test]
fn a_faithful_quote_is_found_in_text_from_pdfs_and_markdown() {
    let cases = [
        ("oﬃce ﬂoor", "office floor"),
        ("office", "oﬃce"),
        ("Holz\u{ad}werk", "Holzwerk"),
        ("Holz\u{ad}\nwerk", "Holzwerk"),
        ("RE\u{200b}-41 \u{feff} paid", "RE-41 paid"),
        ("PO\\_7731 \\*", "PO_7731 *"),
        ("Rech-\r\n  nung", "Rechnung"),
        ("Rech-\nnung", "Rech- nung"),
        ("Ba\u{308}-\ncker", "Bäcker"),
        ("RE-\n41", "RE-41"),
        ("Rech-\nnung per E-\nMail, Nr. A-1", "Rechnung per E-Mail, Nr. A-1"),
    ];
    for (place, quote) in cases {
        let source = format!("x\u{200b} {place}\u{200b} y-\nz");
        assert_eq!(
            (found(&source, quote, false), found(&source, quote, true)),
            (vec![], vec![place])
        );
        assert!(check(&source, &[quote], false).unwrap_err().to_string().contains("fold"));
    }
    assert_eq!(found("a b", "\u{ad}", true), [""; 0]);
}

#[test]
fn letters_digits_and_word_order_never_fold() {
    for (source, quote) in [
        ("1,250", "1,950"),
        ("Seiten", "seiten"),
        ("a b", "b a"),
        ("a b", "ab"),
        ("ä", "a"),
        ("２", "2"),
        ("a-b", "ab"),
        ("a- b c-\nd", "ab cd"),
        ("8-\n10", "810"),
        ("a -\nb", "ab"),
        ("a—\nb", "ab"),
        ("ab c-\nd", "a-b cd"),
    ] {
        assert_eq!(found(source, quote, true), [""; 0], "for {quote}");
    }
}

#[test]
fn folding_is_named_only_when_it_was_needed() {
    assert_eq!(check("a b, a\nb", &["a b"], true).unwrap().normalized(), []);
    let checked = check("a\nb", &["a", "a b"], true).unwrap();
    assert_eq!(checked.normalized(), [Normalization::FoldedQuote]);
    assert_eq!(
        checked
            .evidence()
            .citations()
            .iter()
            .map(|citation| citation.is_folded())
            .collect::<Vec<_>>(),
        [false, true]
    );
}

fn assert_as_std_finds(source: &str, quotes: &[String]) {
    let checked = check(source, quotes, false).unwrap();
    for (quote, citation) in quotes.iter().zip(checked.evidence().citations()) {
        let expected: Vec<_> = source
            .match_indices(quote.as_str())
            .map(|(at, _)| at..at + quote.len())
            .take(17)
            .collect();
        let actual: Vec<_> =
            citation.locations().iter().map(|location| location.bytes.clone()).collect();
        assert_eq!(
            (&*actual, citation.has_more_locations()),
            (&expected[..expected.len().min(16)], expected.len() > 16),
            "for {quote}"
        );
    }
}

#[test]
fn a_few_quotes_are_found_alike_in_short_and_long_sources() {
    let quotes = ["aa", "aba", "ä", "b end"].map(String::from);
    for repeats in [1, 5, 500] {
        assert_as_std_finds(&("aaaäababa b".repeat(repeats) + " end"), &quotes);
    }
}

#[test]
fn quotes_that_match_everywhere_hide_no_other() {
    let mut quotes: Vec<_> = (1..20).map(|n| "a".repeat(n)).collect();
    quotes.extend(["ab".into(), "a".repeat(300), "a".repeat(400) + "b"]);
    assert_as_std_finds(&("a".repeat(2_000) + "b").repeat(3), &quotes);
}

#[test]
fn quotes_inside_one_another_take_memory_in_proportion() {
    let mut quotes: Vec<_> = (1..=300).map(|n| "a".repeat(n)).collect();
    quotes.push("a".repeat(100_000));
    for (source, passes) in [("a".repeat(20), false), ("a".repeat(200_000), true)] {
        let used = allocation_counter::measure(|| {
            assert_eq!(check(&source, &quotes, false).is_ok(), passes);
        });
        assert!(used.bytes_max < 10 << 20, "{} bytes", used.bytes_max);
    }
}

#[test]
fn the_hint_about_folding_keeps_no_map_of_the_source() {
    let source = "a  b\r\n".repeat(100_000);
    let used = allocation_counter::measure(|| {
        let message = |quote| check(&source, &[quote], false).unwrap_err().to_string();
        assert!(message("b a").contains("with_fold_quotes") && !message("c").contains("fold"));
    });
    assert!(used.bytes_max < 5 * source.len() as u64, "{} bytes", used.bytes_max);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn many_quotes_are_found_where_a_plain_search_finds_them(
        source in "[abä]{8,400}",
        cuts in prop::collection::vec((any::<prop::sample::Index>(), 1..6_usize), 10..30),
    ) {
        let letters: Vec<char> = source.chars().collect();
        let quotes: Vec<String> = cuts.iter().map(|(at, n)| letters[at.index(letters.len())..].iter().take(*n).collect()).collect();
        assert_as_std_finds(&source, &quotes);
    }
}
