use anteroom::evidence::{Origin, Source};
use anteroom::page::Page;

use super::*;

fn about<const LOCALE: usize>(source: Source) -> Request<One<f64, LOCALE>> {
    Request::new((), Sources::new().with("s", source))
}

fn weight(value: f64) -> Value {
    json!({"value": value, "source_id": "s", "quote": "1.250 kg"})
}

#[test]
fn a_sources_locale_overrides_the_contracts() {
    let stated = |source: Source| {
        let request = about::<US>(source);
        [1.25, 1250.0].map(|value| request.check(&weight(value)).unwrap().flags().is_empty())
    };
    assert_eq!(stated(Source::user("1.250 kg")), [true, false]);
    assert_eq!(stated(Source::user("1.250 kg").with_locale(Locale::DeDe)), [false, true]);
}

#[test]
fn a_record_is_not_the_users_word() {
    let checked = about::<US>(Source::record("1.250 kg")).check(&weight(1.25)).unwrap();
    assert_eq!(checked.evidence().citations()[0].origin(), Origin::Record);
    assert!(checked.flags().is_empty() && !checked.evidence().is_from_user("/value"));
}

#[test]
fn the_model_and_the_reviewer_are_told_the_date() {
    let plain = Source::record("1.250 kg");
    let dated = plain.clone().with_date("2027-01-14".parse().unwrap()).with_locale(Locale::EnGb);
    for (source, is_told) in [(plain, false), (dated, true)] {
        let request = about::<NONE>(source);
        let task = request.task().unwrap();
        let page = Page::review(&request.check(&weight(1.25)).unwrap()).document();
        let told = [
            task.system_message().contains("written_on"),
            task.user_message().contains(r#""written_on":"2027-01-14""#),
            page.contains("written on 2027-01-14, read as en-GB"),
        ];
        assert_eq!(told, [is_told; 3]);
    }
}

#[test]
fn one_id_cannot_have_two_locales_or_dates() {
    let first = Source::user("1.250 kg");
    let passes = |second: Source| {
        let sources = Sources::new().with("s", first.clone()).with("s", second);
        Request::<One<f64>>::new((), sources).check(&weight(1.25)).is_ok()
    };
    assert!(passes(first.clone()));
    assert!(!passes(first.clone().with_locale(Locale::DeDe)));
    assert!(!passes(first.clone().with_date("2027-01-14".parse().unwrap())));
}

#[test]
fn stored_sources_do_not_open_with_a_repeated_id() {
    let open = |id: &str| {
        let source = r#"{"text": "one", "origin": "user"}"#;
        serde_json::from_str::<Sources>(&format!(r#"{{"a": {source}, "{id}": {source}}}"#))
    };
    assert_eq!(open("b").unwrap().iter().count(), 2);
    assert!(open("a").unwrap_err().to_string().contains("an id of its own"));
}

#[test]
fn debug_shows_no_text() {
    assert_eq!(format!("{:?}", Source::user("secret")), "Source { origin: User, .. }");
}

#[test]
fn sources_past_their_limit_are_refused_unread() {
    let half = || "8".repeat(anteroom::Sources::MAX_BYTES / 2 + 1);
    let sources = anteroom::Sources::new().user("s", half()).user("t", half());
    let response = r#"{"value": 8, "source_id": "s", "quote": "8"}"#;
    let rejection =
        anteroom::Request::<super::One<u8>>::new((), sources).check(response).unwrap_err();
    assert!(rejection.to_string().starts_with("source: too_large"));
    assert_eq!(rejection.audit().source_sha256, None);
}
