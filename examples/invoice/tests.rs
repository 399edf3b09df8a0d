#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use serde_json::{Value, json};

use super::*;

#[path = "../common/replay.rs"]
mod server;
#[path = "../../tests/support/shares.rs"]
mod shares;

fn sample_request(text: &str) -> Request<Invoice> {
    request(text, Some(Locale::DeDe), None, &Wording::default())
}

/// The verdict once some of the sample is printed otherwise, and some of its answer is changed.
fn verdict(reprinted: &[(&str, &str)], changes: Value) -> String {
    let text =
        reprinted.iter().fold(SAMPLE.0.to_owned(), |text, (from, to)| text.replace(from, to));
    let mut answer: Value = serde_json::from_str(SAMPLE.1).unwrap();
    for (path, value) in changes.as_object().unwrap() {
        answer.pointer_mut(path).unwrap().clone_from(value);
    }
    let account = "DE02120300000000202051".parse().ok();
    let verified =
        sample_request(&text).check(&answer.to_string()).unwrap().verify(account).unwrap();
    payment::verdict(verified.checked()).1.join("\n")
}

fn command(folder: &Path, arguments: &[&str]) -> (bool, String) {
    let inside =
        |it: &&str| if it.contains('.') && !it.contains(':') { folder.join(it) } else { it.into() };
    let all =
        ["invoice", "--locale", "de-DE", "--page", "page.html"].iter().chain(arguments).map(inside);
    let (is_clear, lines) = run(&Options::try_parse_from(all).unwrap()).unwrap();
    (is_clear, lines.join("\n"))
}

#[test]
fn a_right_answer_is_clear_and_each_wrong_one_has_its_reason() {
    let lines = serde_json::from_str::<Value>(SAMPLE.1).unwrap()["lines"].take();
    for (changes, expected) in [
        (json!({}), "clear: 1637.10 EUR"),
        (json!({"/number": "K-7731"}), r#"/number: the source states "RE-2027-0042""#),
        (json!({"/date": "2027-02-03"}), "/date: the source states 2027-01-04"),
        (json!({"/due": null}), "/due: the source states 2027-02-03"),
        (json!({"/total": "1530.00"}), "/total: the total less the net amount is 0"),
        (json!({"/net": "107.10", "/tax": "1530.00"}), "/total: the total less"),
        (json!({"/tax": null, "/total": "1530.00"}), "/tax: the source states 107.1"),
        (json!({"/lines/1/quantity": "800"}), "/lines/1/quantity: its row, in line 7, states 300"),
        (
            json!({"/lines/2/quantity": "45", "/lines/2/unit_price": "2"}),
            "/lines/2/quantity: its row",
        ),
        (json!({"/lines/0/description": "Lieferung"}), "/lines/0/description: its row, in line 6"),
        (json!({"/lines": [lines[0], lines[2]]}), "/lines: the source has another row, in line 7"),
        (json!({"/lines": [lines[0], lines[1], lines[2], lines[2]]}), "line 8 already holds"),
    ] {
        let verdict = verdict(&[], changes.clone());
        assert!(verdict.contains(expected), "{changes}: {verdict}");
    }
}

#[test]
fn arithmetic_settles_unknown_labels_and_not_a_smaller_sum() {
    let renamed = [
        ("Gesamtbetrag netto", "Waren"),
        ("Umsatzsteuer", "Abgabe"),
        ("Gesamtbetrag", "Insgesamt"),
    ];
    assert_eq!(verdict(&renamed, json!({})), "clear: 1637.10 EUR");
    let one_rate = [("Zahlbar", "Anteil  90,00  6,30  96,30\nZahlbar")];
    let smaller = verdict(&one_rate, json!({"/net": "90", "/tax": "6.30", "/total": "96.30"}));
    assert!(smaller.contains("/total: the source states 1637.1"), "{smaller}");
    let miscounted = verdict(&[("1.637,10", "1.673,10")], json!({"/total": "1673.10"}));
    assert!(miscounted.starts_with("review"), "{miscounted}");
}

#[test]
fn a_credit_note_is_negative() {
    let text = "Gutschrift Nr. G-7 vom 04.01.2027\n\nArtikel   Menge   Preis   Betrag\nMehl   -2   45,00 €   -90,00 €\n\n\
                Netto   -90,00 €\nMwSt.   -6,30 €\nGesamt   -96,30 €";
    let answer = json!({
        "number": "G-7", "date": "2027-01-04", "due": null, "seller": null, "iban": null, "currency": "EUR",
        "lines": [{"description": "Mehl", "quantity": "-2", "unit_price": "45", "amount": "-90"}],
        "subtotal": null, "net": "-90", "tax": "-6.30", "total": "-96.30",
    });
    let flags = |answer: String| sample_request(text).check(&answer).unwrap().flags().len();
    assert_eq!(flags(answer.to_string()), 0);
    assert_ne!(flags(answer.to_string().replace("\"-", "\"")), 0);
}

#[test]
fn descriptions_that_an_extractor_lists_last_pass_only_in_order() {
    let names = ["Roggenmehl Type 1150", "Dinkelmehl Type 630", "Lieferung"];
    let listed = format!("{}\nZahlbar", names.join("\n"));
    let blanks = names.map(|name| " ".repeat(name.len()));
    let torn: Vec<_> = names
        .into_iter()
        .zip(blanks.iter().map(String::as_str))
        .chain([("Zahlbar", &*listed)])
        .collect();
    assert_eq!(verdict(&torn, json!({})), "clear: 1637.10 EUR");
    let swapped = json!({"/lines/0/description": names[1], "/lines/1/description": names[0]});
    assert!(verdict(&torn, swapped).starts_with("review"));
    assert!(
        verdict(&[], json!({"/lines/0/description": "Mühle am Bach GmbH"})).starts_with("review")
    );
}

#[test]
fn an_iban_is_found_over_a_line_break_and_held_to_its_digits_and_our_records() {
    let printed = "DE02 1203 0000 0000 2020 51";
    assert_eq!(
        verdict(&[(printed, "DE02 120300 00000\n0202051")], json!({})),
        "clear: 1637.10 EUR"
    );
    for (other, reason) in
        [("DE89370400440532013000", "our records have"), ("DE12123456781234567890", "check digits")]
    {
        let verdict = verdict(&[(printed, other)], json!({"/iban": other}));
        assert!(verdict.contains(reason) && !verdict.contains("source"), "{verdict}");
    }
}

#[test]
fn the_second_invoice_passes_where_the_first_needed_a_person() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let text = SAMPLE.0.replace("Rechnungsnummer", "Unser Zeichen");
    write("first.txt", &format!("\u{FEFF}{}", text.replace('\n', "\r\n")));
    write("first.json", &format!("\u{FEFF}{}", SAMPLE.1));
    write("second.txt", &text.replace("0042", "0057"));
    write("second.json", &SAMPLE.1.replace("0042", "0057"));

    let (is_clear, said) = command(
        folder.path(),
        &["first.txt", "--answer", "first.json", "--wording", "mill.json", "--learn"],
    );
    assert!(!is_clear && said.contains(r#"learnt "Unser Zeichen" for /number"#), "{said}");
    assert!(!command(folder.path(), &["second.txt", "--answer", "second.json"]).0);
    assert!(
        command(
            folder.path(),
            &["second.txt", "--answer", "second.json", "--wording", "mill.json"]
        )
        .0
    );
}

#[test]
fn a_decision_holds_only_for_the_words_that_its_reviewer_had() {
    let with = |json: &str| request(SAMPLE.0, Some(Locale::DeDe), None, &json.parse().unwrap());
    let checked = with("{}").check(SAMPLE.1).unwrap();
    let pending = checked.verify(None).unwrap().authorize("accounts").unwrap().pending_review();
    assert!(with("{}").resume(&pending).is_ok());
    let stale = with(r#"{"total": ["Endsumme"]}"#).resume(&pending).err().unwrap();
    assert_eq!(stale.findings()[0].code(), "stale");
}

#[test]
fn a_server_is_asked_and_the_page_is_written() {
    let message = json!({"role": "assistant", "content": SAMPLE.1.replace("1637.10", "1530.00")});
    let body = json!({"choices": [{"finish_reason": "stop", "message": message}]}).to_string();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("invoice.txt"), SAMPLE.0).unwrap();
    let ((is_clear, said), requests) = server::replay(vec![body], |url| {
        command(folder.path(), &["invoice.txt", "--url", url, "--model", "reader"])
    });
    assert!(!is_clear && said.starts_with("review: 1530.00 EUR\n  /total"), "{said}");
    assert!(requests[0].to_string().contains("Roggenmehl"));
    assert!(
        std::fs::read_to_string(folder.path().join("page.html")).unwrap().contains("Gesamtbetrag")
    );
}

#[test]
fn the_share_of_inputs_past_schema() {
    let (bytes, choices) = shares::shares(&sample_request(SAMPLE.0), SAMPLE.1);
    assert!(bytes < 25.0 && choices > 99.0, "{bytes}, {choices}");
}

#[test]
fn every_near_miss_is_caught() -> Result<(), anteroom::testing::Failure> {
    anteroom::testing::Kit::new(&sample_request(SAMPLE.0), SAMPLE.1).run().map(drop)
}
