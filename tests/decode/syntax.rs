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
