use std::borrow::Cow;
use std::cell::RefCell;

use anteroom::provider::Provider::{self, *};
use anteroom::provider::mcp_schema;
use proptest::prelude::*;
use regex_lite::Regex;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::support::seeded;

thread_local!(static PATTERN: RefCell<String> = RefCell::default());

/// A struct whose one member has the pattern in `PATTERN`.
struct Patterned;

impl JsonSchema for Patterned {
    fn schema_name() -> Cow<'static, str> {
        "Patterned".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let member =
            json_schema!({"type": "string", "pattern": PATTERN.with_borrow(String::clone)});
        json_schema!({"type": "object", "properties": {"v": member}, "required": ["v"]})
    }
}

/// The pattern as it is sent. One that is not sent must be in the description.
fn sent(provider: Provider, pattern: &str) -> Option<String> {
    PATTERN.set(pattern.into());
    let member = &provider.schema::<Patterned>().unwrap()["properties"]["v"];
    let sent = member["pattern"].as_str().map(String::from);
    assert!(sent.is_some() || member["description"] == format!("Must match {pattern}"));
    sent
}

fn sent_to_llama_cpp(pattern: &str) -> Option<String> {
    let sent_to_openai = sent(OpenAi, pattern);
    assert_eq!(sent(Ollama, pattern), sent_to_openai);
    let member = &mcp_schema::<Patterned>().unwrap()["properties"]["v"];
    assert_eq!(member["pattern"].as_str(), sent_to_openai.as_deref());
    sent_to_openai
}

#[test]
fn a_pattern_is_sent_in_a_form_that_llama_cpp_compiles() {
    for (pattern, expected) in [
        (r"^\d{3}-\w+$", "^[0-9]{3}-[0-9A-Z_a-z]+$"),
        (r"^[a-z\-\.]+$", "^[.a-z-]+$"),
        (r"^[\d\]\[^]$", r"^[0-9\[\]\x5E]$"),
        (r"^[[:xdigit:]]{2,}?$", "^[0-9A-Fa-f]{2,}$"),
        ("^a$|^b$", "^(a|b)$"),
        ("(^a|^b)c$", "^(a|b)c$"),
        (r"\A(?<area>\+49)?(?:ab)*\z", "^([+]49)?(ab)*$"),
        (r"^ab\.?é?\$$", "^ab[.]?[é]?[$]$"),
        ("^(a{2}){3}$", "^(a{2}){3}$"),
        ("^[a-z]{1,1000}$", "^[a-z]{1,1000}$"),
        (r#"^[^\x00-\x1F"\\]*$"#, r#"^[^\x00-\x1F"\\]*$"#),
    ] {
        assert_eq!(sent_to_llama_cpp(pattern).as_deref(), Some(expected));
    }
}

#[test]
fn a_pattern_without_such_a_form_is_described() {
    let unanchored = ["", "a", "^a", "^a|b$", "^a$b$", r"^\ba$"];
    let unsupported =
        [r"^\p{L}+$", "^(?=a)a$", "^(?!a)b$", r"^(a)\1$", "(?i)^a$", "^(?i:a)$", "^($"];
    let past_the_quote = ["^.+$", "^[^@]+$", r"^\S+$", r"^a\sb$", "^[ -~]+$", "^\"$", r"^\\$"];
    let too_large = ["^a{3000}$", "^(a{1,50}){1,50}$", "^(a{1,999}b{1,999})?$", "^(a*)*$"];
    for pattern in [&unanchored[..], &unsupported, &past_the_quote, &too_large].concat() {
        assert_eq!(sent_to_llama_cpp(pattern), None, "for {pattern}");
    }
}

#[test]
fn anthropic_also_takes_any_character_and_a_pattern_without_anchors() {
    for (pattern, expected) in [
        (r"\d", Some("[0-9]")),
        ("^[^@]+@.", Some(r"^[^@]+@[^\n]")),
        ("^a{99}$", Some("^a{99}$")),
        ("^a{100}$", None),
        (r"\ba", None),
        ("^(?=a)a$", None),
    ] {
        assert_eq!(sent(Anthropic, pattern).as_deref(), expected);
    }
    assert_eq!(sent(Gemini, "^a$"), None);
}

#[test]
fn a_decimal_is_sent_with_its_pattern() {
    types! { struct Price { amount: rust_decimal::Decimal } }
    assert_eq!(
        OpenAi.schema::<Price>().unwrap()["properties"]["amount"]["pattern"],
        "^-?[0-9]+([.][0-9]+)?([Ee][0-9]+)?$"
    );
}

#[test]
fn shorthands_mean_what_they_mean_to_the_decoder() {
    types! { struct Short { #[schemars(pattern(r"^(\d\w|a\s|b\S|c.)$"))] v: String } }
    let schema = Anthropic.schema::<Short>().unwrap();
    let sent = Regex::new(schema["properties"]["v"]["pattern"].as_str().unwrap()).unwrap();
    for first in "1٣abc".chars() {
        for second in "1٣é_ \r\n\u{B}\u{85}\u{A0}\u{2028}\u{FEFF}".chars() {
            let text = String::from_iter([first, second]);
            let decoded = anteroom::decode_value::<Short>(&serde_json::json!({"v": text}));
            assert_eq!(sent.is_match(&text), decoded.is_ok(), "for {text:?}");
        }
    }
}

fn patterns() -> impl Strategy<Value = String> {
    let atoms = r"a 1 - é \. \d \w \W . [a\-] [^a] [,-.] [\^a] [\]1] () ^ $".split(' ');
    let atoms = prop::sample::select(atoms.map(String::from).collect::<Vec<_>>());
    let counts = || prop::sample::select(&["?", "*", "+?", "{0}", "{2}", "{1,2}", "{2,}"][..]);
    let body = atoms.prop_recursive(3, 8, 2, move |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a + &b),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a}|{b})")),
            (inner, counts()).prop_map(|(a, count)| format!("(?:{a}){count}")),
        ]
    });
    (body, 0..4).prop_map(|(body, form)| match form {
        0 => body,
        1 => format!("^{body}$|^a$"),
        _ => format!("^{body}$"),
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_pattern_that_is_sent_matches_the_same_texts(pattern in patterns()) {
        let letters = || ["", "a", "1", "-", "é", ".", "^", "]", "\n"].into_iter();
        let original = Regex::new(&pattern).unwrap();
        for sent in [OpenAi, Anthropic].into_iter().filter_map(|provider| sent(provider, &pattern)) {
            let rewritten = Regex::new(&sent).unwrap();
            for text in letters().flat_map(|a| letters().flat_map(move |b| ["", "a"].map(|c| [a, b, c].concat()))) {
                prop_assert_eq!(rewritten.is_match(&text), original.is_match(&text), "{} on {:?}", sent, text);
            }
        }
    }
}
