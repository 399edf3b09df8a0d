//! Text is stated only where it stands whole.

use anteroom::types::{Identifier, Verbatim};
use proptest::prelude::*;
use serde_json::json;

use super::{Citable, NONE, check, flag};
use crate::support::seeded;

const IBAN: &str = "DE02 1203 0000 0000 2020 51";

fn passes<T: Citable>(source: &str, value: &str, fold: bool) -> bool {
    check::<T, NONE>(source, json!(value), fold).unwrap().flags().is_empty()
}

/// Holds for both types, with and without folding.
#[track_caller]
fn assert_stated(source: &str, value: &str, expected: bool) {
    for fold in [false, true] {
        let actual = [
            passes::<Verbatim<String>>(source, value, fold),
            passes::<Identifier>(source, value, fold),
        ];
        assert_eq!(actual, [expected; 2], "for {value:?} in {source:?}, fold: {fold}");
    }
}

#[test]
fn a_part_of_a_token_is_not_stated() {
    let cases: [(&str, &[&str]); 20] = [
        (
            "https://example.com/pay?id=7",
            &["https://example.com/pay?id", "https://example.com/pay?id="],
        ),
        ("https://example.com/faq#refunds", &["https://example.com/faq"]),
        ("john.1985@example.com", &["1985@example.com", "john", "example.com", "1985"]),
        ("no.1985@example.com", &["1985@example.com"]),
        ("o'neil@example.com", &["neil@example.com"]),
        ("o’neil@example.com", &["neil@example.com"]),
        ("anna@shop24.example.org", &["anna@shop24", "anna@shop24.example"]),
        ("x_-_anna@example.com", &["anna@example.com"]),
        ("RE-2027/\n0042", &["RE-2027", "0042"]),
        ("RE-41-B", &["RE-41", "41-B", "RE-41-"]),
        ("RE-41.B", &["RE-41"]),
        ("INV.2027", &["2027", "INV"]),
        ("a__b", &["a", "b"]),
        ("AT&T", &["AT"]),
        ("00:1A:2B", &["00:1A", "2B"]),
        ("CORP\\anna", &["anna"]),
        ("Holz\u{ad}werk", &["Holz", "werk"]),
        ("RE\u{200b}-\u{2060}41", &["RE", "41"]),
        ("RE-\r\n  41", &["RE", "RE-", "41"]),
        ("Holz\u{ad}\nwerk", &["Holz", "werk"]),
    ];
    for (whole, parts) in cases {
        assert_stated(&format!("See {whole} today"), whole, true);
        for part in parts {
            assert_stated(&format!("See {whole} today"), part, false);
            assert_stated(&whole.replacen(part, &format!("«{part}»"), 1), part, false);
        }
    }
    assert_stated("ﬁnd", "ind", false);
    assert_stated(&format!("RE-{}«41»", "\u{200b}".repeat(1_000)), "41", false);
}

#[test]
fn no_run_of_groups_is_stated_but_the_whole() {
    let wholes = [
        IBAN,
        "GB29 NWBK 6016 1331 9268 19",
        "NL91 ABNA 0417 1643 00",
        "DE99 1203 0000 0000 2020 51",
        "4111 1111 1111 1111",
        "+49 30 901820",
        "030 9018 200",
        "552 100 554",
    ];
    for whole in wholes {
        let groups: Vec<_> = whole.split(' ').collect();
        for part in (1..=groups.len()).flat_map(|n| groups.windows(n)).map(|run| run.join(" ")) {
            let source = format!("IBAN {whole} BIC BYLADEM1001");
            assert_stated(&source, &part, part == whole);
            assert_eq!(passes::<Identifier>(&source, &part.replace(' ', ""), false), part == whole);
        }
    }
    assert_stated("DE02120300000000202051", "DE0212030000", false);
    assert_stated("«DE02 1203 0000»\n0000 2020 51", "DE02 1203 0000", false);
    assert_stated("DE02  «1203»  0000  0000  2020  51", "1203", false);
}

#[test]
fn punctuation_and_columns_around_a_value_are_no_part_of_it() {
    let around = [
        "No.:_,",
        "#_",
        "_.",
        "(_)",
        "No._",
        "Kundennr._",
        "Nº_",
        "Ref:_",
        "id=_",
        "**_**",
        "'_'",
        "_'s date",
        "Invoice....._",
        "|_|",
        "No:-\n_",
        "- _ -\nnext",
        "\u{feff}_",
        "✔️_",
        "_.\nThanks",
        "1 _ 2 100",
        "_ 15.01.27 120,00",
        "ITEM _ 12",
    ];
    for value in ["RE-41", "4711"] {
        for source in around {
            assert_stated(&source.replace('_', value), value, true);
        }
    }
    for source in ["Mail.....a@b.org", "<mailto:a@b.org>", "to=a@b.org;", "a@b.org,c@d.org"] {
        assert_stated(source, "a@b.org", true);
    }
    assert_stated("_RE-41_", "RE-41", true);
    assert_stated("AT61 1904 3002 3457 3201\n1010 Wien", "AT61 1904 3002 3457 3201", true);
    assert_stated(&format!("{IBAN} 100 EUR"), IBAN, true);
}

#[test]
fn an_identifier_ignores_the_spaces_that_group_it() {
    let compact = &*IBAN.replace(' ', "");
    let (fixed, wrapped) = (IBAN.replace(' ', "\u{a0}"), IBAN.replace(" 2020", "\n2020"));
    for (source, value) in [(IBAN, compact), (compact, IBAN), (&fixed, IBAN), (&wrapped, compact)] {
        assert_eq!(flag::<Identifier, NONE>(source, value), "ok");
        assert_ne!(flag::<Verbatim<String>, NONE>(source, value), "ok");
    }
    assert_eq!(
        flag::<Identifier, NONE>(IBAN, compact.replace("51", "15")),
        format!("differs: the quote states {IBAN}")
    );
    for source in ["RE-41\n2", "RE-41\t2", "RE-41   2"] {
        assert!(!passes::<Identifier>(source, "RE-412", true), "for {source:?}");
    }
}

#[test]
fn an_escape_of_markdown_is_read_as_it_is_shown() {
    assert_stated("See PO\\_7731 today", "PO_7731", true);
    for part in ["7731", "PO", "_7731"] {
        assert_stated("See PO\\_7731 today", part, false);
    }
    for path in [r"C:\_old", r"src\_old\new", r"\\host\$share"] {
        assert_stated(&format!("See {path} today"), path, true);
    }
}

#[test]
fn folding_lets_a_value_be_read_across_what_a_pdf_did_to_it() {
    for (source, value) in [
        ("Oﬃce", "Office"),
        ("Holz\u{ad}werk", "Holzwerk"),
        ("Holz-\nwerk", "Holzwerk"),
        ("RE-\n41", "RE-41"),
    ] {
        assert!(passes::<Verbatim<String>>(source, value, true), "for {value}");
        assert!(passes::<Identifier>(source, value, true), "for {value}");
        assert!(!passes::<Verbatim<String>>(source, value, false), "for {value}");
    }
    assert_stated("RE-\n41", "RE41", false);
    assert!(!passes::<Verbatim<String>>("RE-41 or RE-\n42", "RE-41", true));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_cut_of_a_damaged_identifier_is_stated(
        source in r"[A-Z0-9]{4}((-|_|\\_|/|@|\u{ad}|\u{200b}|-\n|\u{ad}\n)[a-z0-9ﬁ]{2,4}){1,3}",
    ) {
        for (at, _) in source.char_indices().skip(1) {
            assert_stated(&source, &source[..at], false);
            assert_stated(&source, &source[at..], false);
        }
    }
}
