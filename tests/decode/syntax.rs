use serde_json::Value;

use crate::support::{message, rejection};

#[test]
fn a_parse_fault_has_its_cause_line_and_column() {
    let cases: &[(&[u8], &str, usize, usize)] = &[
        (b"", "empty", 1, 1),
        (b" \n ", "empty", 2, 1),
        (b"\xEF\xBB\xBF{}", "byte_order_mark", 1, 1),
        (b"{\n\"\xC3\xA4\xFF\"", "not_utf8", 2, 3),
        (b"\n```json\n{}\n```", "code_fence", 2, 1),
        (b"~~~\n{}\n~~~", "code_fence", 1, 1),
        (b"  Sure: {}", "leading_text", 1, 3),
        (b"this is it", "leading_text", 1, 1),
        (b"1. {}", "leading_text", 1, 1),
        (b"1 {}", "leading_text", 1, 1),
        (b"{} {}", "trailing_text", 1, 4),
        (b"8 pages", "trailing_text", 1, 3),
        (b"{}\nDone.", "trailing_text", 2, 1),
        (b"{\"a\":\n[1,", "truncated", 2, 4),
        (b"[NaN]", "non_finite_number", 1, 2),
        (b"[nan]", "non_finite_number", 1, 3),
        (b"[-Infinity]", "non_finite_number", 1, 3),
        (b"Infinity", "non_finite_number", 1, 1),
        (b"[info]", "syntax", 1, 2),
        (b"[1 inf]", "syntax", 1, 4),
        (b"+1", "syntax", 1, 1),
        ("{\n\"\u{e4}\u{1F600}\": 1,\n \"\u{f6}\" 2}".as_bytes(), "syntax", 3, 6),
    ];
    for &(text, code, line, column) in cases {
        let rejection = rejection::<Value>(text);
        let (finding, shown) = (&rejection.findings()[0], String::from_utf8_lossy(text));
        let position = finding.position().unwrap();
        assert_eq!(
            (rejection.stage().as_str(), finding.code(), position.line, position.column),
            ("parse", code, line, column),
            "for {shown}"
        );
    }
}

#[test]
fn a_syntax_fault_says_what_is_wrong() {
    assert_eq!(message::<Value>("[1,]"), "expected valid JSON: trailing comma");
    assert_eq!(
        message::<Value>(r#""\ud800""#),
        "expected each surrogate escape to be half of a pair"
    );
    assert_eq!(
        rejection::<Value>("[1,]").to_string(),
        "parse: syntax at line 1, column 4: expected valid JSON: trailing comma"
    );
}

/// Both accept the text and read the same value, or both refuse it.
fn agrees_with_serde_json(text: &str) {
    let theirs = serde_json::from_str::<Value>(text).ok();
    match anteroom::decode::<Value>(text.as_bytes()) {
        // With `arbitrary_precision`, serde_json keeps a number's spelling.
        Ok(ours) if ours[0].is_number() || ours.is_number() => {
            let number = |value: &Value| {
                let value = value.get(0).unwrap_or(value);
                (value.as_f64(), value.as_u64().filter(|&n| n != 0))
            };
            assert_eq!(Some(number(&ours)), theirs.as_ref().map(number), "for {text}");
        }
        Ok(ours) => assert_eq!(Some(ours), theirs, "for {text}"),
        Err(rejection) => {
            let code = rejection.findings()[0].code();
            let is_stricter = rejection.stage().as_str() == "schema"
                || matches!(code, "duplicate_key" | "non_finite_number");
            assert!(theirs.is_none() || is_stricter, "for {text}");
        }
    }
}

/// Each way to put at most `most` pieces one after another.
fn sequences(pieces: &[&str], most: usize) -> Vec<String> {
    (0..most).fold(vec![String::new()], |shorter, _| {
        let longer =
            shorter.iter().flat_map(|start| pieces.iter().map(move |end| format!("{start}{end}")));
        longer.chain([String::new()]).collect()
    })
}

#[test]
fn structure_is_read_as_serde_json_reads_it() {
    let pieces = ["{", "}", "[", "]", ",", r#""a":"#, r#""b""#, "null", " \r\n\t", ":"];
    sequences(&pieces, 4).iter().for_each(|text| agrees_with_serde_json(text));
    let whole = r#" { "a" : [ true , false , null , { } , [ ] ] , "" : { "b" : "c" } } "#;
    for at in 0..whole.len() {
        agrees_with_serde_json(&whole[..at]);
        for piece in ["", ",", "\u{c}", "\u{a0}", "\"", "]", "}"] {
            agrees_with_serde_json(&[&whole[..at], piece, &whole[at + 1..]].concat());
        }
    }
}

#[test]
fn numbers_are_read_as_serde_json_reads_them() {
    let pieces = ["-", "+", "0", "7", ".", "e", "E-", "18446744073709551615", "922337203685477580"];
    for number in sequences(&pieces, 4) {
        agrees_with_serde_json(&number);
        agrees_with_serde_json(&format!("[{number}]"));
    }
}

#[test]
fn strings_are_read_as_serde_json_reads_them() {
    let pieces = ["\\", "\"", "\\u", "\\ud83e", "\\uDD56", "00e4", "+0e4", "n", "ä", "\\\\"];
    for text in sequences(&pieces, 3) {
        agrees_with_serde_json(&format!(r#"{{"{text}":"{text}"}}"#));
    }
    // Eight bytes are read at a time, so each character is tried at each of their places.
    for (c, before) in ('\0'..='\u{ff}').flat_map(|c| (0..9).map(move |before| (c, before))) {
        let before = "!".repeat(before);
        agrees_with_serde_json(&format!(r#""{before}{c}""#));
        agrees_with_serde_json(&format!(r#"["{before}{c}#]!#]!x","\{c}"]"#));
        agrees_with_serde_json(&format!(r#"["{before}{c}#]!#]!x"]"#));
    }
}

#[test]
fn a_valid_answer_that_is_cut_wrapped_or_given_a_member_twice_stops_at_parse() {
    let (request, valid) = (crate::support::inquiry(), crate::support::valid_inquiry());
    let text = valid.to_string();
    let wrapped =
        [format!("```json\n{text}\n```"), format!("Here it is: {text}"), format!("{text} More?")];
    let cut = text.char_indices().map(|(at, _)| text[..at].to_owned());
    let members = valid.as_object().unwrap().iter();
    let twice = members.map(|(name, value)| format!("{{{name:?}:{value},{}", &text[1..]));
    for broken in cut.chain(wrapped).chain(twice) {
        assert_eq!(request.check(&broken).unwrap_err().stage(), anteroom::Stage::Parse, "{broken}");
    }
}
